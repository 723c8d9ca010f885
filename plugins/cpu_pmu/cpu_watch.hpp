#pragma once

#include "plugins/cpu_pmu/kernel.hpp"
#include "plugins/cpu_pmu/machine.hpp"

#include <map>

namespace gharial::cpu {

struct CpuChange {
    int cpu;
    bool is_online;
};

/// Follows CPUs as they go offline and come online, and tells the capture.
class CpuWatch {
public:
    /// With `has_cpu_events` it also finds a CPU that left and came back between two polls, which ends such events.
    CpuWatch(const Host& host, const Cpus& cpus, bool has_cpu_events);

    bool is_online(int cpu) const;

    /// In the order in which to act on them.
    std::vector<CpuChange> poll();
    /// Says how every CPU is now.
    void restate() const;
    void finish() const;

private:
    struct State {
        bool is_listed = false;
        bool is_online = false;
        std::uint64_t offline_since = 0; ///< 0 for a CPU that was added to the machine
        perf::Event sentinel;            ///< its time stands still once the CPU has been offline
        std::uint64_t sentinel_time = 0;
    };

    void read_list();
    /// False if the CPU takes no events yet.
    bool post_sentinel(int cpu, State& state) const;
    static bool has_been_away(State& state);
    void report_absence(int cpu, const State& state) const;

    const Host& host_;
    bool has_sentinels_;
    File list_file_;
    std::string list_;
    std::string last_list_;
    std::map<int, State> cpus_;
    std::uint64_t next_check_;
};

} // namespace gharial::cpu
