#pragma once

#include "core/apc/capture_info.hpp"
#include "core/buffer/records.hpp"
#include "tools/barman/dump.hpp"

namespace gharial::tools::barman {

/// The PMU's counters and the custom ones.
class CounterWriter {
public:
    /// Gives `info` its cores, its counters and their events XML. It must have its one provider.
    CounterWriter(const Dump& dump, core::CaptureInfo& info);

    /// For a sample or a custom counter.
    void write(const DumpRecord& record, core::RecordSink& out);

private:
    struct Slot {
        std::optional<std::uint32_t> counter; ///< nothing if it never had a value
        std::uint64_t last_total = no_value;
    };

    void add_value(std::uint32_t counter, std::uint32_t instance, std::optional<std::uint64_t> value);
    void add_series_value(std::uint32_t series, std::uint32_t core, std::uint64_t value);

    const DumpHeader& header_;
    std::vector<std::vector<Slot>> slots_; ///< by core
    std::uint32_t first_series_ = 0;
    std::vector<std::uint64_t> batch_; ///< a time, then gharial_values
};

} // namespace gharial::tools::barman
