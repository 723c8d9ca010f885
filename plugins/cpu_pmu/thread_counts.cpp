#include "plugins/cpu_pmu/thread_counts.hpp"

#include "plugins/cpu_pmu/contention.hpp"
#include "plugins/cpu_pmu/processes.hpp"

#include <poll.h>

namespace gharial::cpu {
namespace {

/// A thread that keeps its CPU is read this often, in nanoseconds.
constexpr std::uint64_t longest_slice = 4'000'000;

perf_event_attr group_reader(std::uint64_t config, std::uint64_t period) {
    perf_event_attr attr = perf::make_counting_attr(PERF_TYPE_SOFTWARE, config);
    attr.sample_period = period;
    attr.sample_type = ThreadLedger::sample_type;
    attr.read_format = PERF_FORMAT_GROUP;
    return attr;
}

} // namespace

perf::Event ThreadCounts::open(const perf_event_attr& attr, int cpu, const perf::Event* leader,
                               std::uint64_t config3) const {
    const std::uint32_t flags = cgroup_fd_ ? PERF_FLAG_PID_CGROUP : 0;
    return {host_, attr, cgroup_fd_.value_or(perf::every_task), cpu, leader, flags, config3};
}

void ThreadCounts::add_cpu(int cpu) {
    perf_event_attr attr = group_reader(PERF_COUNT_SW_CONTEXT_SWITCHES, 1);
    attr.task = 1;
    // If it took turns with other users' events, it would miss switches.
    attr.pinned = 1;
    int error = EPERM;
    for (std::size_t size = ring_size_; (error == EPERM || error == ENOMEM) && size >= perf::page_size(); size /= 2) {
        set_watermark(attr, size);
        rings_.erase(cpu);
        error = rings_.try_emplace(cpu, host_, open(attr, cpu, nullptr), size).first->second.error();
    }
    if (error != 0) {
        rings_.erase(cpu);
        host_.warn("threads are not counted on CPU " + std::to_string(cpu) + ": " +
                   (error == EPERM ? explain_locked_memory(host_, 1, ring_size_).text() : error_text(error)));
        return;
    }
    const perf::Event& leader = rings_.at(cpu).owner;
    add_members(cpu, leader);
    host_.wake(&gharial_host_wake::watch, leader.fd(), POLLIN);
    if (has_started_) {
        leader.enable();
    }
}

void ThreadCounts::add_members(int cpu, const perf::Event& leader) {
    std::vector<perf::Event>& members = members_[cpu];
    std::vector<std::uint32_t> counters{GHARIAL_ALL};
    for (const PlannedEvent& planned : plan_.thread_counters) {
        if (!planned.runs_on(cpu)) {
            continue;
        }
        perf_event_attr attr = planned.attr;
        attr.disabled = 0;
        // A group has one clock.
        attr.use_clockid = 0;
        attr.clockid = 0;
        if (perf::Event event = open(attr, cpu, &leader, planned.config3)) {
            members.push_back(std::move(event));
            counters.push_back(planned.counter);
        } else {
            host_.warn(planned.name + " is not recorded on CPU " + std::to_string(cpu) + ": " +
                       explain_event_error(attr, event.error()));
        }
    }
    perf_event_attr attr = group_reader(PERF_COUNT_SW_CPU_CLOCK, longest_slice);
    attr.disabled = 0;
    attr.exclude_idle = 1;
    if (perf::Event timer = open(attr, cpu, &leader); timer.redirect_to(leader) == 0) {
        members.push_back(std::move(timer));
        counters.push_back(GHARIAL_ALL);
    }
    ledger_.open_cpu(cpu, counters);
}

void ThreadCounts::remove_cpu(int cpu) {
    if (rings_.contains(cpu)) {
        read(true);
        host_.wake(&gharial_host_wake::unwatch, rings_.at(cpu).owner.fd());
        members_.erase(cpu);
        evicted_.erase(cpu);
        rings_.erase(cpu);
    }
}

void ThreadCounts::start() {
    has_started_ = true;
    for (const auto& [cpu, each] : rings_) {
        each.owner.enable();
    }
    // After enabling, so that any later child's fork is in a record.
    if (!pids_.empty()) {
        ledger_.confine_to(with_descendants(host_, pids_));
    }
}

void ThreadCounts::read(bool is_tick) {
    const bool had_lost = ledger_.has_lost_records();
    for (auto& [cpu, each] : rings_) {
        each.ring.discard([this, on = cpu](const perf::Record& record) { ledger_.observe(on, record); });
    }
    if (!had_lost && ledger_.has_lost_records()) {
        host_.warn("some context switches were lost, so the counts of threads have gaps; raise cpu_pmu.ring_kib");
    }
    if (is_tick) {
        values_.clear();
        ledger_.settle(values_);
        host_.emit(values_);
        check_leaders();
    }
}

void ThreadCounts::check_leaders() {
    for (const auto& [cpu, each] : rings_) {
        // A pinned group that found no room reads as empty. A sound one refuses so small a buffer, at no cost.
        std::uint64_t word = 0;
        if (evicted_.contains(cpu) ||
            host_.system(&gharial_host_system::read, each.owner.fd(), &word, sizeof word, -1) != 0) {
            continue;
        }
        evicted_.insert(cpu);
        std::string names;
        for (const PlannedEvent& planned : plan_.thread_counters) {
            if (planned.runs_on(cpu)) {
                names += (names.empty() ? "" : ", ") + planned.name;
            }
        }
        host_.warn("threads are not counted on CPU " + std::to_string(cpu) + " (" + names +
                   "): " + explain_held_counters(host_));
    }
}

void ThreadCounts::stop() {
    for (const auto& [cpu, each] : rings_) {
        each.owner.disable();
    }
}

} // namespace gharial::cpu
