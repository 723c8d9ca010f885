#pragma once

// Turns what the user asked for into the perf events that this kernel will give them.

#include "plugins/cpu_pmu/hardware.hpp"
#include "plugins/cpu_pmu/kernel.hpp"
#include "plugins/cpu_pmu/machine.hpp"
#include "plugins/cpu_pmu/settings.hpp"

#include <vector>

namespace gharial::cpu {

enum class Role {
    tracker, ///< writes names, maps, forks and context switches
    sampler,
    switches, ///< takes a sample at each context switch
    spe,      ///< writes aux data
    counter,  ///< is only polled
    yardstick ///< times a task's stay on the CPU, which is as long as a hardware counter there should have run
};

/// Opened once for each target and CPU. Its index in the plan is its number in the capture.
struct PlannedEvent {
    perf_event_attr attr;
    Role role;
    std::uint32_t counter = GHARIAL_ALL; ///< the requested counter that takes its counts, if any
    std::string name{};                  ///< of that counter
    std::vector<int> cpus{};             ///< empty for all
    std::uint64_t config3 = 0;
    bool inherits = true;   ///< from a target thread to those that it starts
    bool is_member = false; ///< of the group that the nearest earlier non-member leads

    bool writes_records() const { return role != Role::counter && role != Role::yardstick; }
    /// Otherwise it is never multiplexed.
    bool needs_hardware() const { return attr.type != PERF_TYPE_SOFTWARE && attr.type != PERF_TYPE_TRACEPOINT; }
    bool runs_on(int cpu) const;
};

/// A frequency or an idle state.
struct PlannedLevel {
    Source source;
    std::uint32_t counter;
    std::vector<int> cpus;
};

struct Plan {
    Kernel kernel;
    std::vector<PlannedEvent> events;
    std::vector<PlannedEvent> thread_counters;
    std::vector<PlannedLevel> levels;
    std::uint32_t sample_rate = 0; ///< of the timer, as granted
    bool samples_kernel = false;
    bool context_switches = false; ///< as switch records
    bool off_cpu = false;
    /// Of sched_switch, in plain APC. It promises that a system-wide capture has that event's samples.
    std::string switch_format{};

    bool has(Role role) const;
};

/// What a plan is made from.
struct Circumstances {
    const Host& host;
    const Settings& settings;
    const Access& access;
    const Hardware& hardware;
    const Cpus& cpus;
    bool system_wide;
};

/// Refuses the counters that cannot be had, and warns of whatever else falls short.
Plan make_plan(const Circumstances& given, Request& request, Trials& trials);

} // namespace gharial::cpu
