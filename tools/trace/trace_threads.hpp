#pragma once

#include "tools/process/processes.hpp"
#include "tools/trace/trace_event.hpp"

namespace gharial::tools {

/// Each thread's process and name. An ftrace record gives only its id, but the scheduler's events give names.
class TraceThreads {
public:
    explicit TraceThreads(const Processes& processes);

    /// Learns what it can from an event, and fills in the event's own process and name.
    void complete(TraceEvent& event);

    std::int32_t pid_of(std::int32_t tid) const; ///< -1 if it is unknown
    std::string_view name_of(std::int32_t tid) const;

private:
    struct Known {
        std::int32_t pid = -1;
        std::string name;
    };

    void learn(std::optional<std::int64_t> tid, std::string_view name);

    std::unordered_map<std::int32_t, Known> threads_;
};

} // namespace gharial::tools
