#pragma once

// Turns what the user asked for into the perf events that this kernel will give them.

#include "plugins/cpu_pmu/access.hpp"
#include "plugins/cpu_pmu/settings.hpp"

#include <gharial/perf/event.hpp>

#include <vector>

namespace gharial::cpu {

enum class Role {
    tracker, ///< writes names, maps, forks and context switches
    sampler,
    off_cpu, ///< takes a stack at each context switch
    counter  ///< is only polled
};

/// Opened once for each target and CPU. Its index in the plan is its number in the capture.
struct PlannedEvent {
    perf_event_attr attr;
    Role role;
    std::uint32_t counter = GHARIAL_ALL; ///< the requested counter that takes its totals, if any

    bool writes_records() const { return role != Role::counter; }
};

struct Plan {
    std::vector<PlannedEvent> events;
    std::uint32_t sample_rate = 0; ///< of the timer, as granted
    bool samples_kernel = false;
    bool context_switches = false;
    bool off_cpu = false;
    /// Keep these until the real events are open: the kernel patches its own code whenever the first event of a kind
    /// opens and the last one closes.
    std::vector<perf::Event> trials;

    bool has(Role role) const;
};

/// Refuses the counters that cannot be had, and warns of whatever else falls short. Trials run on `cpu`.
Plan make_plan(const Host& host, Request& request, const Settings& settings, const Access& access, int cpu);

/// An event that counts nothing and that any user may open.
perf_event_attr dummy_attr();

} // namespace gharial::cpu
