#include "plugins/cpu_pmu/kernel.hpp"

#include <ctime>

namespace gharial::cpu {
namespace {

struct Feature {
    bool Kernel::*is_known;
    void (*ask)(perf_event_attr&);
};

constexpr Feature features[] = {
    {&Kernel::callchain_filters, [](perf_event_attr& attr) { attr.exclude_callchain_kernel = 1; }},
    {&Kernel::dummy_event, [](perf_event_attr& attr) { attr.config = PERF_COUNT_SW_DUMMY; }},
    {&Kernel::identifier, [](perf_event_attr& attr) { attr.sample_type |= PERF_SAMPLE_IDENTIFIER; }},
    {&Kernel::mmap2, [](perf_event_attr& attr) { attr.mmap2 = 1; }},
    {&Kernel::comm_exec, [](perf_event_attr& attr) { attr.comm_exec = 1; }},
    {&Kernel::clock_choice,
     [](perf_event_attr& attr) {
         attr.use_clockid = 1;
         attr.clockid = CLOCK_MONOTONIC_RAW;
     }},
    {&Kernel::switch_records, [](perf_event_attr& attr) { attr.context_switch = 1; }},
    {&Kernel::build_ids, [](perf_event_attr& attr) { attr.build_id = 1; }},
    {&Kernel::lost_counts, [](perf_event_attr& attr) { attr.read_format |= perf::format_lost; }}};

/// E2BIG is for a field beyond the end of the kernel's own attr, and ENOENT for an event.
bool means_unknown(int error) {
    return error == EINVAL || error == E2BIG || error == ENOENT;
}

} // namespace

perf_event_attr plainest_attr() {
    perf_event_attr attr = perf::make_counting_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);
    attr.exclude_kernel = 1;
    return attr;
}

Kernel probe_kernel(Trials& trials) {
    perf_event_attr newest = plainest_attr();
    for (const Feature& feature : features) {
        feature.ask(newest);
    }
    Kernel kernel;
    if (!means_unknown(trials.open(newest))) {
        return kernel;
    }
    for (const Feature& feature : features) {
        perf_event_attr attr = plainest_attr();
        feature.ask(attr);
        kernel.*feature.is_known = !means_unknown(trials.open(attr));
    }
    return kernel;
}

perf_event_attr Kernel::attr(std::uint32_t type, std::uint64_t config) const {
    perf_event_attr made = perf::make_attr(type, config);
    // Before PERF_EVENT_IOC_ID, only a read gives the id.
    made.read_format = PERF_FORMAT_ID;
    if (!identifier) {
        // Readers find the id only if the same fields precede it in every event.
        made.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID;
    }
    if (!clock_choice) {
        made.use_clockid = 0;
        made.clockid = 0;
    }
    return made;
}

perf_event_attr Kernel::dummy() const {
    perf_event_attr made = attr(PERF_TYPE_SOFTWARE, dummy_event ? PERF_COUNT_SW_DUMMY : PERF_COUNT_SW_CPU_CLOCK);
    made.exclude_kernel = 1;
    return made;
}

} // namespace gharial::cpu
