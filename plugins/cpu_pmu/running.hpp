#pragma once

#include "plugins/cpu_pmu/event_set.hpp"
#include "plugins/cpu_pmu/perf_clock.hpp"

#include <set>

namespace gharial::cpu {

/// Where the events of running processes go.
struct Attachments {
    const Kernel& kernel;
    const PerfClock& clock;
    const std::vector<int>& cpus;
    Rings& rings;
    EventSet& events;
};

/// Adds every thread of running processes and their descendants to `events`, whose events must not be enabled yet.
/// `launched` has its events already, though it may descend from one of them.
/// Warns of the processes that it may not record, or answers UNAVAILABLE if that leaves `events` empty.
Status attach_to_running(const Host& host, const std::set<int>& pids, std::optional<int> launched,
                         const Attachments& to);

/// To those threads alone.
Status attach_to_threads(const Host& host, const std::set<int>& threads, const std::vector<int>& cpus,
                         EventSet& events);

/// Why EventSet::add failed, and the fix.
std::string explain_target_error(const Host& host, int pid, int error);

} // namespace gharial::cpu
