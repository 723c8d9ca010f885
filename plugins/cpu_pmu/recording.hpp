#pragma once

#include "plugins/cpu_pmu/cgroup.hpp"
#include "plugins/cpu_pmu/drain.hpp"
#include "plugins/cpu_pmu/event_set.hpp"
#include "plugins/cpu_pmu/kept_files.hpp"

#include <set>

namespace gharial::cpu {

/// One capture. Each public function is the provider's call of that name.
class Recording {
public:
    Recording(const Host& host, Settings settings, Plan plan, std::vector<int> cpus);
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;

    Status open(Request& request);
    Status start();
    void read();
    void restate();
    void stop();

private:
    void map_rings(std::size_t size);
    Status open_targets(const Request& request);
    void summarise() const;
    void declare_events() const;
    void bind_events() const;
    void describe_processes();
    void forget_ended_processes();
    void keep_files(const std::vector<Mapping>& mappings);
    void copy_files(std::size_t most_pieces);
    bool poll_is_due();

    const Host& host_;
    Settings settings_;
    Plan plan_;
    std::vector<int> cpus_;
    Rings rings_;
    EventSet events_;
    Drain drain_;
    FileCopier copier_;
    KeptFiles kept_files_;
    std::optional<Cgroup> cgroup_;
    bool system_wide_ = false;
    std::optional<int> launched_;
    std::set<int> pids_; ///< the target processes, those that they have orphaned included
    std::size_t pids_last_alive_ = 0;
    std::uint64_t poll_interval_ = 0;
    std::uint64_t next_poll_ = 0;
    bool stopped_ = false;
};

} // namespace gharial::cpu
