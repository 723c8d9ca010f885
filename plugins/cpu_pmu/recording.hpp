#pragma once

#include "plugins/cpu_pmu/beat.hpp"
#include "plugins/cpu_pmu/cpu_counts.hpp"
#include "plugins/cpu_pmu/roster.hpp"
#include "plugins/cpu_pmu/side_source.hpp"
#include "plugins/cpu_pmu/spe.hpp"

#include <memory>

namespace gharial::cpu {

/// One capture. Each public function is the provider's call of that name.
class Recording {
public:
    Recording(const Circumstances& given, Plan plan);
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;

    Status open(const Circumstances& given, Request& request);
    Status start();
    void read();
    void restate();
    void stop();

private:
    void map_rings(const std::vector<int>& cpus, std::size_t size);
    Status open_targets(const Request& request, const std::vector<int>& cpus, bool inherit);
    void open_side_sources(const Circumstances& given, Request& request);
    void follow_hotplug(bool has_polled);
    void close_cpu(int cpu);
    int open_cpu(int cpu);
    void forward();

    const Host& host_;
    Plan plan_;
    bool system_wide_;
    bool writes_records_;
    std::size_t ring_size_;
    std::optional<Cgroup> cgroup_;
    PerfClock clock_;
    CpuWatch watch_;
    Rings rings_;
    EventSet events_;
    SpeBuffers spe_;
    Drain drain_;
    CpuCounts counts_;
    Roster roster_;
    std::vector<std::unique_ptr<SideSource>> side_sources_;
    std::set<int> running_targets_;
    std::optional<int> launched_;
    Beat ticks_;
    Beat polls_; ///< of counters, which may be wanted less often than rings must be drained
    bool stopped_ = false;
};

} // namespace gharial::cpu
