#pragma once

#include "plugins/cpu_pmu/plan.hpp"
#include "plugins/cpu_pmu/rings.hpp"
#include "plugins/cpu_pmu/side_source.hpp"
#include "plugins/cpu_pmu/thread_ledger.hpp"

namespace gharial::cpu {

/// Counts for each thread, by having the kernel read every CPU's counters at each context switch. Inherited events
/// would need less privilege, but the kernel gives only their sum while their threads live.
class ThreadCounts final : public SideSource {
public:
    ThreadCounts(const Host& host, const Plan& plan, std::size_t ring_size, std::optional<int> cgroup_fd)
        : host_(host), plan_(plan), ring_size_(ring_size), cgroup_fd_(cgroup_fd) {}

    /// Their descendants count too.
    void confine_to(std::set<int> pids) { pids_ = std::move(pids); }

    void add_cpu(int cpu) override;
    void remove_cpu(int cpu) override;
    void start() override;
    void read(bool is_tick) override;
    void stop() override;

private:
    perf::Event open(const perf_event_attr& attr, int cpu, const perf::Event* leader, std::uint64_t config3 = 0) const;
    void add_members(int cpu, const perf::Event& leader);
    void check_leaders();

    const Host& host_;
    const Plan& plan_;
    std::size_t ring_size_;
    std::optional<int> cgroup_fd_;
    std::set<int> pids_;
    Rings rings_; ///< their owners lead the groups
    std::map<int, std::vector<perf::Event>> members_;
    std::set<int> evicted_; ///< CPUs whose group the kernel has given up on
    ThreadLedger ledger_;
    std::vector<gharial_value> values_;
    bool has_started_ = false;
};

} // namespace gharial::cpu
