#pragma once

#include "plugins/cpu_pmu/cpu_watch.hpp"
#include "plugins/cpu_pmu/event_set.hpp"

#include <set>

namespace gharial::cpu {

/// Polls the counters, and emits what each has gained on each CPU, over all targets.
class CpuCounts {
public:
    /// The arguments must outlive it.
    CpuCounts(const Host& host, const Plan& plan, const EventSet& events, const CpuWatch& watch)
        : host_(host), planned_(plan.events), events_(events), watch_(watch),
          has_yardstick_(plan.has(Role::yardstick)) {}

    void emit();
    /// Its events were closed, so new ones will start from 0.
    void remove_cpu(int cpu) { cpus_.erase(cpu); }

private:
    struct Total {
        perf::Reading last;
        perf::Reading now;
        std::uint64_t waited = 0; ///< nanoseconds for which a target has run here since the event last did
        bool is_open = false;
        bool is_whole = true; ///< a sum that lacks one thread would be too low

        void add(const perf::Event& event);
        void finish();
    };
    struct CpuTotals {
        std::vector<Total> counters; ///< by planned event
        Total stay_before;
        Total stay_after;
    };

    CpuTotals& totals_on(int cpu);
    void read_yardsticks(Total CpuTotals::*total);
    void add_values(int cpu, CpuTotals& totals);
    void note_wait(std::size_t index, Total& total, std::uint64_t ran, std::uint64_t wanted);

    const Host& host_;
    const std::vector<PlannedEvent>& planned_;
    const EventSet& events_;
    const CpuWatch& watch_;
    bool has_yardstick_;
    std::map<int, CpuTotals> cpus_;
    std::vector<gharial_value> values_;
    std::set<std::size_t> starved_; ///< planned events, each of which is warned of once
    std::string newly_starved_;
};

} // namespace gharial::cpu
