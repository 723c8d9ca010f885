#include "tools/report/event_tally.hpp"

#include "core/base/format.hpp"
#include "tools/sampler/sampler_keys.hpp"

#include <linux/perf_event.h>

namespace gharial::tools {
namespace {

std::string software_event_name(std::uint64_t config) {
    switch (config) {
    case PERF_COUNT_SW_CPU_CLOCK: return "cpu-clock";
    case PERF_COUNT_SW_TASK_CLOCK: return "task-clock";
    case PERF_COUNT_SW_PAGE_FAULTS: return "page-faults";
    case PERF_COUNT_SW_CONTEXT_SWITCHES: return "context-switches";
    case PERF_COUNT_SW_DUMMY: return "dummy";
    default: return std::to_string(config);
    }
}

} // namespace

std::string EventTally::tracepoint_name(const PerfEvent& event) const {
    const std::string_view name = capture_.index().tracepoint_name(event.config);
    return name.empty() ? std::to_string(event.config) : std::string(name);
}

std::string EventTally::event_name(const PerfEvent& event) const {
    const auto& counters = capture_.manifest().counters;
    if (const auto found = counters.find(event.key); found != counters.end()) {
        return found->second.name;
    }
    if (event.key == sampler_keys::wall_ticks || event.key == sampler_keys::cpu_ticks) {
        return event.key == sampler_keys::wall_ticks ? "sampler:wall-time" : "sampler:cpu-time";
    }
    switch (event.type) {
    case PERF_TYPE_TRACEPOINT: return "tracepoint:" + tracepoint_name(event);
    case PERF_TYPE_SOFTWARE: return "software:" + software_event_name(event.config);
    default: return core::formatted("type{}:{:#x}", event.type, event.config);
    }
}

void EventTally::finish(Report& report) const {
    for (const auto& [key, count] : counts_) {
        const PerfEvent& event = capture_.index().events().at(key);
        report.samples_by_event[event_name(event)] += count;
    }
}

} // namespace gharial::tools
