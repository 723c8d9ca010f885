#include "tools/capture/capture_index.hpp"

#include <gharial/parse.hpp>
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

std::string_view CaptureIndex::tracepoint_name(std::uint64_t id) const {
    const auto found = tracepoints_.find(id);
    return found == tracepoints_.end() ? std::string_view() : found->second;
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
    std::string_view name = take_line(text);
    std::string_view id = take_line(text);
    if (take_word(name) == "name:" && take_word(id) == "ID:") {
        if (const auto number = to_unsigned(id)) {
            tracepoints_[*number] = trim(name);
        }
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
