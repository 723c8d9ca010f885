#include "plugins/cpu_pmu/declarations.hpp"

#include "plugins/cpu_pmu/event_set.hpp"

#include <unistd.h>

#include <ctime>

namespace gharial::cpu {

void summarise(const Host& host, const Plan& plan, bool system_wide) {
    const auto set_flag = [&](const char* name, bool value) {
        host.perf(&gharial_host_perf::set_attribute, name, value ? "1" : "0");
    };
    host.perf(&gharial_host_perf::set_attribute, "nosync", "");
    // A viewer that is told otherwise looks for the schedule in sched_switch samples, and not in switch records.
    set_flag("perf.can_access_tracepoints", false);
    set_flag("perf.has_attr_context_switch", plan.context_switches);
    set_flag("perf.is_root", ::geteuid() == 0);
    set_flag("perf.is_system_wide", system_wide);
    if (plan.off_cpu) {
        set_flag("perf.off_cpu", true);
    }
    host.perf(&gharial_host_perf::set_attribute, "perf.max_stack", std::to_string(deepest_stack(host)).c_str());
    summarise_pmus(host);
    host.perf(&gharial_host_perf::set_sample_rate, plan.sample_rate);
    if (plan.samples_kernel) {
        host.perf(&gharial_host_perf::want_kernel_symbols);
    }
}

void declare_events(const Host& host, const Plan& plan, bool system_wide) {
    for (std::uint32_t index = 0; index < plan.events.size(); ++index) {
        if (const PlannedEvent& event = plan.events[index]; event.writes_records()) {
            perf_event_attr attr = event.attr;
            attr.inherit = !system_wide;
            // Where the kernel cannot use this clock, the records are converted to it.
            attr.use_clockid = 1;
            attr.clockid = CLOCK_MONOTONIC_RAW;
            perf::WideAttr wide(attr, event.config3);
            host.perf(&gharial_host_perf::declare_event, index, event.counter,
                      event.role == Role::sampler ? GHARIAL_PERF_SAMPLER : 0, wide.data(), wide.size());
        }
    }
}

void bind_ids(const Host& host, const EventSet& events, std::optional<int> cpu) {
    const auto ids = events.ids(cpu);
    for (std::uint32_t index = 0; index < ids.size(); ++index) {
        if (!ids[index].empty()) {
            host.perf(&gharial_host_perf::bind_ids, index, ids[index].data(), ids[index].size());
        }
    }
}

} // namespace gharial::cpu
