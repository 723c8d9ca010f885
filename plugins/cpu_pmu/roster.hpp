#pragma once

#include "plugins/cpu_pmu/cgroup.hpp"
#include "plugins/cpu_pmu/drain.hpp"
#include "plugins/cpu_pmu/kept_files.hpp"

namespace gharial::cpu {

/// The processes that are being recorded, and what a reader needs in order to name their threads and code.
class Roster {
public:
    /// `drain` is kept going during long work.
    Roster(const Host& host, Drain& drain, std::uint64_t keep_size)
        : host_(host), drain_(drain), keeps_files_(keep_size != 0), copier_(host, keep_size),
          kept_files_(host, copier_) {}

    /// Without one of these, every process is recorded. The cgroup must outlive this.
    void confine_to(std::set<int> pids);
    void confine_to(const Cgroup& cgroup);
    /// A process whose records will describe it.
    void add(int pid) { pids_.insert(pid); }

    /// Describes the processes that run now.
    void describe();
    /// Call it after each drain.
    void follow();
    /// The last call.
    void finish();
    void restate();

private:
    void describe(const std::vector<int>& pids);
    void describe_newcomers();
    void forget_ended_processes();
    void keep_files(const std::vector<Mapping>& mappings, const std::map<int, int>& parents = {});
    void copy_files(std::size_t most_pieces);

    const Host& host_;
    Drain& drain_;
    bool keeps_files_;
    FileCopier copier_;
    KeptFiles kept_files_;
    bool is_everything_ = true;
    const Cgroup* cgroup_ = nullptr;
    std::set<int> pids_; ///< those that the targets have orphaned included
    std::size_t pids_last_alive_ = 0;
    std::uint64_t next_census_ = 0;
};

} // namespace gharial::cpu
