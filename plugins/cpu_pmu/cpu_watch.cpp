#include "plugins/cpu_pmu/cpu_watch.hpp"

#include <gharial/parse.hpp>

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
        cpus_[cpu].is_listed = cpus_[cpu].is_online = true;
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

bool CpuWatch::post_sentinel(int cpu, State& state) const {
    perf_event_attr attr = plainest_attr();
    attr.disabled = 0;
    attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED;
    state.sentinel = has_sentinels_ ? perf::Event(host_, attr, perf::every_task, cpu) : perf::Event();
    state.sentinel_time = UINT64_MAX;
    return state.sentinel.error() != ENODEV;
}

std::vector<CpuChange> CpuWatch::poll() {
    read_list();
    const bool checks_sentinels = has_sentinels_ && host_.now() >= next_check_;
    std::vector<CpuChange> changes;
    for (auto& [cpu, state] : cpus_) {
        if (state.is_online && (!state.is_listed || (checks_sentinels && has_been_away(state)))) {
            state.is_online = false;
            state.offline_since = host_.now();
            host_.perf(&gharial_host_perf::cpu_state, cpu, 0);
            changes.push_back({cpu, false});
        }
        // The kernel lists a CPU a little before it takes events.
        if (!state.is_online && state.is_listed && post_sentinel(cpu, state)) {
            state.is_online = true;
            host_.perf(&gharial_host_perf::cpu_state, cpu, 1);
            report_absence(cpu, state);
            changes.push_back({cpu, true});
        }
    }
    if (checks_sentinels) {
        next_check_ = host_.now() + sentinel_interval;
    }
    return changes;
}

void CpuWatch::read_list() {
    if (list_file_.read_all(list_) != 0 || list_ == last_list_) {
        return;
    }
    const auto listed = to_cpu_list(trim(list_));
    if (!listed || listed->empty()) {
        return;
    }
    for (auto& [cpu, state] : cpus_) {
        state.is_listed = false;
    }
    for (const int cpu : *listed) {
        // One that is unknown, though listed from the start, takes no perf events.
        if (!last_list_.empty() || cpus_.contains(cpu)) {
            cpus_[cpu].is_listed = true;
        }
    }
    last_list_ = list_;
}

bool CpuWatch::has_been_away(State& state) {
    const auto reading = state.sentinel.read();
    return reading && std::exchange(state.sentinel_time, reading->time_enabled) == reading->time_enabled;
}

void CpuWatch::report_absence(int cpu, const State& state) const {
    if (state.offline_since != 0) {
        host_.gaps(&gharial_host_gaps::powered_off, cpu, state.offline_since, host_.now());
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
            report_absence(cpu, state);
        }
    }
}

} // namespace gharial::cpu
