#pragma once

#include "tools/live/live_capture.hpp"

namespace gharial::tools {

/// A level's mean in each interval, or an increase's rate; NaN in a gap. The latest is last.
using History = std::vector<double>;

struct CounterRow {
    struct Part {
        std::string name; ///< an instance, a task, or both
        History history;
    };

    std::string name;
    std::string units;
    bool is_rate = false;
    bool is_mean = false; ///< of its parts, and not their sum
    History history;
    std::vector<Part> parts; ///< empty for a counter with no instances or tasks
};

/// The last minute or so of every counter.
class CounterHistory {
public:
    static constexpr std::size_t length = 60;

    /// Adds the interval that has just ended.
    std::vector<CounterRow> advance(const LiveCapture& live, double seconds);

private:
    struct Past {
        History whole;
        std::map<SeriesId, History> parts;
        Time covered = 0;
    };

    static CounterRow advance_one(const LiveCapture& live, std::int32_t key, double seconds, Past& past);

    std::map<std::int32_t, Past> counters_;
};

} // namespace gharial::tools
