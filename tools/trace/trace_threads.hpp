#pragma once

#include "tools/capture/capture_index.hpp"
#include "tools/process/processes.hpp"
#include "tools/trace/trace_event.hpp"

#include <unordered_set>

namespace gharial::tools {

/// Each thread's process and name. An ftrace record gives only its id, but the scheduler's events give names.
class TraceThreads {
public:
    TraceThreads(const Processes& processes, const CaptureIndex& index);

    /// Learns what it can from an event, and fills in the event's own process and name.
    void complete(TraceEvent& event);

    std::int32_t pid_of(std::int32_t tid) const; ///< -1 if it is unknown
    std::string_view name_of(std::int32_t tid) const;
    /// Whether all its switches were recorded. In a capture of some processes, others show only where they meet those.
    bool is_followed(std::int32_t tid) const { return followed_.empty() || followed_.contains(tid); }

    void give_names_to(Processes& processes) const;

private:
    struct Known {
        std::int32_t pid = -1;
        std::string name;
    };

    void follow(std::optional<std::int64_t> tid);
    void learn(std::optional<std::int64_t> tid, std::string_view name);

    std::unordered_map<std::int32_t, Known> threads_;
    std::unordered_set<std::int32_t> followed_; ///< empty for the whole system
};

} // namespace gharial::tools
