#pragma once

// Shares out each CPU's counts among the threads that ran there.

#include "plugins/cpu_pmu/records.hpp"

#include <gharial/values.hpp>

#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace gharial::cpu {

/// It reads the records of one group on each CPU, whose samples hold a thread and then the group's totals. Each is
/// taken before that thread leaves the CPU, so all that was gained since the last is the thread's.
class ThreadLedger {
public:
    static constexpr std::uint64_t sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_READ;

    /// Without it, every process is reported. Descendants are followed.
    void confine_to(std::set<int> pids) { pids_ = std::move(pids); }

    /// The counter for each event of the CPU's new group, or GHARIAL_ALL for none.
    void open_cpu(int cpu, const std::vector<std::uint32_t>& counters);
    void observe(int cpu, const perf::Record& record);

    /// Appends what was gained since the last call. Call it after all rings are drained.
    void settle(std::vector<gharial_value>& values);
    bool has_lost_records() const { return has_lost_records_; }

private:
    struct Thread {
        int pid;
        int tid;

        bool operator<(const Thread& other) const { return std::pair(pid, tid) < std::pair(other.pid, other.tid); }
    };
    struct Account {
        std::vector<std::uint64_t> gains;
        bool has_waited = false;
    };
    struct CpuBook {
        std::vector<std::uint32_t> counters;
        std::vector<std::uint64_t> totals;
        std::map<Thread, Account> accounts;
        std::optional<Thread> exiting;
        bool is_after_loss = false;
        bool has_gap = false;
    };

    static void take_sample(CpuBook& book, const perf::Record& record);
    void follow_forks();
    /// False if it is too early to say whether the thread is a target.
    bool close_account(int cpu, const CpuBook& book, Thread thread, Account& account,
                       std::vector<gharial_value>& values) const;

    std::optional<std::set<int>> pids_;
    std::map<int, CpuBook> books_;
    std::vector<TaskRecord> forks_;
    bool has_lost_records_ = false;
};

} // namespace gharial::cpu
