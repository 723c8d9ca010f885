#pragma once

#include "tools/live/counter_history.hpp"
#include "tools/live/hot_functions.hpp"
#include "tools/report/text_table.hpp"

namespace gharial::tools {

/// All that one refresh shows.
struct Snapshot {
    std::string machine;
    double seconds = 0; ///< since the start
    std::vector<CounterRow> counters;
    Profile profile;
    double profile_seconds = 0;
    std::string sampled_event;
    std::uint64_t lost = 0;
    std::uint64_t dropped = 0;
    std::map<std::int32_t, LiveHealth::Provider> providers;
};

struct TableChoices {
    enum class CounterOrder : std::uint8_t { name, value };
    enum class FunctionOrder : std::uint8_t { self, total, name };

    CounterOrder counter_order = CounterOrder::name;
    FunctionOrder function_order = FunctionOrder::self;
    bool shows_parts = false;
    std::string filter; ///< a part of a name, in any letter case
};

struct TopTable {
    std::vector<TextTable::Column> columns;
    std::vector<std::vector<std::string>> rows;

    /// The heading and then those rows, printable.
    std::vector<std::string> lines(std::size_t first, std::size_t count, std::size_t width) const;
};

TopTable counter_table(const Snapshot& snapshot, const TableChoices& choices, std::size_t width);
TopTable function_table(const Snapshot& snapshot, const TableChoices& choices);

/// Each of these is printable.
std::string summary_line(const Snapshot& snapshot);
/// Losses and failed providers.
std::vector<std::string> trouble_lines(const Snapshot& snapshot);
/// The whole refresh as plain text. `most_functions` may be 0, for all.
std::string batch_text(const Snapshot& snapshot, const TableChoices& choices, std::size_t most_functions,
                       std::size_t width);

} // namespace gharial::tools
