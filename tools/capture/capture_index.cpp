#include "tools/capture/capture_index.hpp"

#include <linux/perf_event.h>

namespace gharial::tools {
namespace {

bool is_software(const PerfEvent& event, std::uint64_t config) {
    return event.type == PERF_TYPE_SOFTWARE && event.config == config;
}

bool could_be_profile(const PerfEvent& event) {
    return event.period != 0 && (event.sample_type & PERF_SAMPLE_IP) != 0 && event.type != PERF_TYPE_TRACEPOINT &&
           !is_software(event, PERF_COUNT_SW_CONTEXT_SWITCHES) && !is_software(event, PERF_COUNT_SW_DUMMY);
}

// Stacks matter most. After that, the software event is the one that is opened for the purpose.
int merit_at_switch(const PerfEvent& event) {
    return (event.sample_type & PERF_SAMPLE_CALLCHAIN) == 0 ? 0 : event.type == PERF_TYPE_TRACEPOINT ? 1 : 2;
}

// Each cluster's PMU has a type of its own.
bool count_the_same(const PerfEvent& left, const PerfEvent& right) {
    return left.config == right.config && (left.type == PERF_TYPE_SOFTWARE) == (right.type == PERF_TYPE_SOFTWARE);
}

} // namespace

const PerfEvent* CaptureIndex::event_with_id(std::uint64_t id) const {
    const auto key = keys_.find(id);
    const auto event = key == keys_.end() ? events_.end() : events_.find(key->second);
    return event == events_.end() ? nullptr : &event->second;
}

std::string_view CaptureIndex::attribute(std::string_view name) const {
    const auto found = attributes_.find(name);
    return found == attributes_.end() ? std::string_view() : found->second;
}

std::string_view CaptureIndex::tracepoint_name(std::uint64_t id) const {
    const auto found = trace_formats_.find(id);
    return found == trace_formats_.end() ? std::string_view() : found->second.name;
}

const TraceField* CaptureIndex::tracepoint_field(std::uint64_t id, std::string_view field) const {
    const auto found = trace_formats_.find(id);
    return found == trace_formats_.end() ? nullptr : found->second.find(field);
}

const PerfEvent* CaptureIndex::switch_event() const {
    const PerfEvent* chosen = nullptr;
    for (const auto& [key, event] : events_) {
        const bool fires_at_switch = event.type == PERF_TYPE_TRACEPOINT
                                         ? tracepoint_name(event.config) == "sched_switch"
                                         : is_software(event, PERF_COUNT_SW_CONTEXT_SWITCHES);
        if (fires_at_switch && event.period == 1 &&
            (chosen == nullptr || merit_at_switch(event) >= merit_at_switch(*chosen))) {
            chosen = &event;
        }
    }
    return chosen;
}

std::set<std::int32_t> CaptureIndex::samplers() const {
    if (has_own_stream_) {
        return samplers_;
    }
    // Plain APC does not say. Take the timer, or else the first event that samples addresses.
    const PerfEvent* chosen = nullptr;
    for (const auto& [key, event] : events_) {
        if (could_be_profile(event) && (chosen == nullptr || is_software(event, PERF_COUNT_SW_CPU_CLOCK))) {
            chosen = &event;
        }
    }
    std::set<std::int32_t> keys;
    for (const auto& [key, event] : events_) {
        if (could_be_profile(event) && count_the_same(event, *chosen)) {
            keys.insert(key);
        }
    }
    return keys;
}

void CaptureIndex::on_summary(const Summary& summary) {
    if (!summary_) {
        summary_ = summary;
    }
}

void CaptureIndex::on_trace_format(std::string_view text) {
    if (auto format = parse_trace_format(text)) {
        const std::uint64_t id = format->id;
        trace_formats_[id] = std::move(*format);
    }
}

void CaptureIndex::on_grant(const GrantRecord& grant) {
    if (grant.grant != apc::Grant::refused) {
        granted_[grant.key] = {.name = std::string(grant.name),
                               .provider = grant.provider,
                               .multiplexed = grant.grant == apc::Grant::multiplexed,
                               .multiplier = grant.multiplier};
    }
}

} // namespace gharial::tools
