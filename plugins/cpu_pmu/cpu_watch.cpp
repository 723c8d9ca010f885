#include "plugins/cpu_pmu/cpu_watch.hpp"

#include <gharial/parse.hpp>

#include <algorithm>
#include <utility>

namespace gharial::cpu {
namespace {

/// Long enough for the coarsest scheduler clock to move. In nanoseconds.
constexpr std::uint64_t sentinel_interval = 50'000'000;

} // namespace

CpuWatch::CpuWatch(const Host& host, const Cpus& cpus, bool has_cpu_events)
    : host_(host), has_sentinels_(has_cpu_events), list_file_(host, "/sys/devices/system/cpu/online"),
      next_check_(host.now() + sentinel_interval) {
    for (const int cpu : cpus.online) {
        cpus_[cpu].is_online = true;
        post_sentinel(cpu, cpus_[cpu]);
    }
    for (const int cpu : cpus.offline) {
        cpus_[cpu].offline_since = host.now();
    }
}

bool CpuWatch::is_online(int cpu) const {
    const auto found = cpus_.find(cpu);
    return found != cpus_.end() && found->second.is_online;
}

void CpuWatch::post_sentinel(int cpu, State& state) const {
    perf_event_attr attr = plainest_attr();
    attr.disabled = 0;
    attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED;
    state.sentinel = has_sentinels_ ? perf::Event(host_, attr, perf::every_task, cpu) : perf::Event();
    state.sentinel_time = UINT64_MAX;
}

std::vector<CpuChange> CpuWatch::poll() {
    std::vector<CpuChange> changes;
    read_list(changes);
    if (has_sentinels_ && host_.now() >= next_check_) {
        check_sentinels(changes);
        next_check_ = host_.now() + sentinel_interval;
    }
    return changes;
}

void CpuWatch::read_list(std::vector<CpuChange>& changes) {
    if (list_file_.read_all(list_) != 0 || list_ == last_list_) {
        return;
    }
    const auto listed = to_cpu_list(trim(list_));
    if (!listed || listed->empty()) {
        return;
    }
    for (const int cpu : *listed) {
        // One that was listed from the start and is unknown here takes no perf events.
        if (!last_list_.empty() && std::find(listed_.begin(), listed_.end(), cpu) == listed_.end()) {
            cpus_.try_emplace(cpu).first->second.is_online = false;
        }
    }
    last_list_ = list_;
    listed_ = *listed;
    for (auto& [cpu, state] : cpus_) {
        if (state.is_online != (std::find(listed_.begin(), listed_.end(), cpu) != listed_.end())) {
            apply(changes.emplace_back(CpuChange{cpu, !state.is_online}));
        }
    }
}

void CpuWatch::check_sentinels(std::vector<CpuChange>& changes) {
    for (auto& [cpu, state] : cpus_) {
        const auto reading = state.is_online ? state.sentinel.read() : std::nullopt;
        if (reading && std::exchange(state.sentinel_time, reading->time_enabled) == reading->time_enabled) {
            apply(changes.emplace_back(CpuChange{cpu, false}));
            apply(changes.emplace_back(CpuChange{cpu, true}));
        }
    }
}

void CpuWatch::apply(const CpuChange& change) {
    State& state = cpus_.at(change.cpu);
    state.is_online = change.is_online;
    host_.perf(&gharial_host_perf::cpu_state, change.cpu, change.is_online ? 1 : 0);
    if (!change.is_online) {
        state.offline_since = host_.now();
        return;
    }
    post_sentinel(change.cpu, state);
    if (state.offline_since != 0) {
        host_.gaps(&gharial_host_gaps::powered_off, change.cpu, state.offline_since, host_.now());
    }
}

void CpuWatch::restate() const {
    for (const auto& [cpu, state] : cpus_) {
        host_.perf(&gharial_host_perf::cpu_state, cpu, state.is_online ? 1 : 0);
    }
}

void CpuWatch::finish() const {
    for (const auto& [cpu, state] : cpus_) {
        if (!state.is_online) {
            host_.gaps(&gharial_host_gaps::powered_off, cpu, state.offline_since, host_.now());
        }
    }
}

} // namespace gharial::cpu
