#include "plugins/cpu_pmu/plain_schedule.hpp"

#include "plugins/cpu_pmu/stacks.hpp"

namespace gharial::cpu {
namespace {

perf_event_attr raw_tracepoint(const Kernel& kernel, std::uint64_t id) {
    perf_event_attr attr = kernel.attr(PERF_TYPE_TRACEPOINT, id);
    attr.sample_period = 1;
    attr.sample_type |= PERF_SAMPLE_PERIOD | PERF_SAMPLE_RAW;
    return attr;
}

} // namespace

bool plan_plain_schedule(const Circumstances& given, CallGraph call_graph, bool with_kernel, Trials& trials,
                         Plan& plan) {
    if (given.access.kernel != 0) {
        return false;
    }
    const Settings& settings = given.settings;
    perf_event_attr attr = plan.kernel.attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES);
    attr.sample_period = 1;
    // A cgroup's sched_switch fires only when one of its threads leaves, so it cannot say when one came.
    const auto tracepoint = settings.cgroup.empty()
                                ? read_tracepoint(given.host, given.hardware.tracefs(), switch_tracepoint)
                                : std::nullopt;
    if (tracepoint && !given.system_wide) {
        // No trial: closing a tracepoint's last event makes the kernel wait for every CPU.
        plan.switch_format = tracepoint->format;
    } else if (tracepoint && trials.open(raw_tracepoint(plan.kernel, tracepoint->id)) == 0) {
        plan.switch_format = tracepoint->format;
        attr = raw_tracepoint(plan.kernel, tracepoint->id);
    }
    if (attr.type == PERF_TYPE_SOFTWARE || settings.off_cpu) {
        // Off-CPU time needs callers, and nothing else is worth a copy of the stack at every switch.
        const CallGraph unsuitable = settings.off_cpu ? CallGraph::none : CallGraph::dwarf;
        add_stacks(attr, call_graph == unsuitable ? CallGraph::frame_pointers : call_graph, settings.stack_size, true);
        // A switch happens in the kernel, so only its frames there can be left out.
        attr.exclude_callchain_kernel = !with_kernel && plan.kernel.callchain_filters;
        plan.samples_kernel = true;
    }
    plan.off_cpu = settings.off_cpu;
    plan.events.push_back({attr, Role::switches});
    return true;
}

} // namespace gharial::cpu
