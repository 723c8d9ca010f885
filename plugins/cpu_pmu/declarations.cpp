#include "plugins/cpu_pmu/declarations.hpp"

#include "plugins/cpu_pmu/event_set.hpp"

#include <unistd.h>

#include <ctime>

namespace gharial::cpu {

void summarise(const Circumstances& given, const Plan& plan) {
    const Host& host = given.host;
    const bool is_plain = given.settings.plain_apc;
    const auto set_flag = [&](const char* name, bool value) {
        host.perf(&gharial_host_perf::set_attribute, name, value ? "1" : "0");
    };
    host.perf(&gharial_host_perf::set_attribute, "nosync", "");
    // A viewer that is told so looks for the system's schedule in sched_switch samples, and not in switch records.
    const bool has_tracepoints = !plan.switch_format.empty();
    set_flag("perf.can_access_tracepoints", has_tracepoints);
    set_flag("perf.has_attr_context_switch", has_tracepoints ? plan.kernel.switch_records : plan.context_switches);
    set_flag("perf.is_root", ::geteuid() == 0);
    set_flag("perf.is_system_wide", given.system_wide);
    if (plan.off_cpu) {
        set_flag("perf.off_cpu", true);
    }
    if (const std::int64_t depth = deepest_stack(host); !is_plain || depth != PERF_MAX_STACK_DEPTH) {
        host.perf(&gharial_host_perf::set_attribute, "perf.max_stack", std::to_string(depth).c_str());
    }
    summarise_pmus(host);
    // gatord names the session's rate even when an event's samples replace the timer's.
    host.perf(&gharial_host_perf::set_sample_rate,
              is_plain && plan.sample_rate == 0 ? given.settings.sample_rate : plan.sample_rate);
    if (plan.samples_kernel) {
        host.perf(&gharial_host_perf::want_kernel_symbols);
    }
}

void declare_events(const Host& host, const Plan& plan) {
    if (!plan.switch_format.empty()) {
        host.perf(&gharial_host_perf::trace_format, GHARIAL_TRACE_FORMAT, plan.switch_format.c_str());
    }
    for (std::uint32_t index = 0; index < plan.events.size(); ++index) {
        if (const PlannedEvent& event = plan.events[index]; event.writes_records()) {
            perf_event_attr attr = event.attr;
            attr.inherit = event.inherits;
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
