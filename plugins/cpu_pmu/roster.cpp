#include "plugins/cpu_pmu/roster.hpp"

#include "plugins/cpu_pmu/inventory.hpp"
#include "plugins/cpu_pmu/processes.hpp"

namespace gharial::cpu {
namespace {

constexpr std::size_t most_stale_pids = 1024;
/// 4 MiB.
constexpr std::size_t pieces_for_each_read = 64;
constexpr std::uint64_t census_interval = 250'000'000;

} // namespace

void Roster::confine_to(std::set<int> pids) {
    is_everything_ = false;
    pids_ = std::move(pids);
    drain_.follow_processes(pids_);
}

void Roster::confine_to(const Cgroup& cgroup) {
    confine_to(std::set<int>());
    cgroup_ = &cgroup;
}

void Roster::describe() {
    if (is_everything_ && !is_in_first_pid_namespace(host_)) {
        host_.warn("tasks outside this pid namespace have pid 0 here, so their time shows as [idle]; record from the "
                   "host's namespace (Docker: --pid host)");
    }
    // Its numbers would name other processes.
    if (proc_is_foreign(host_)) {
        host_.warn("/proc belongs to another pid namespace, so running processes are not described and no files are "
                   "kept; mount a new /proc, as `unshare --mount-proc` does");
        keeps_files_ = false;
        cgroup_ = nullptr;
        return;
    }
    if (is_everything_) {
        describe(all_processes(host_));
    } else if (cgroup_ != nullptr) {
        pids_.clear();
        describe_newcomers();
    } else if (!pids_.empty()) {
        pids_ = with_descendants(host_, std::move(pids_));
        forget_ended_processes();
        describe({pids_.begin(), pids_.end()});
    }
}

void Roster::describe(const std::vector<int>& pids) {
    Inventory inventory(host_);
    for (const int pid : pids) {
        keep_files(inventory.add(pid));
        // Descriptions should precede the samples that need them, but not at the price of losing those.
        if (drain_.is_urgent()) {
            drain_.forward();
        }
    }
}

// A process that is moved into the group brings its maps with it, and no record says so.
void Roster::describe_newcomers() {
    std::vector<int> newcomers = cgroup_->processes();
    std::erase_if(newcomers, [this](int pid) { return !pids_.insert(pid).second; });
    describe(newcomers);
    next_census_ = host_.now() + census_interval;
}

void Roster::forget_ended_processes() {
    // Exit records cannot tell: a process may outlive its main thread, and rings are not drained in order of time.
    std::erase_if(pids_, [this](int pid) { return !File(host_, process_folder(pid)); });
    pids_last_alive_ = pids_.size();
}

void Roster::keep_files(const std::vector<Mapping>& mappings, const std::map<int, int>& parents) {
    if (keeps_files_) {
        kept_files_.consider(mappings, parents);
    }
}

void Roster::copy_files(std::size_t most_pieces) {
    for (; most_pieces != 0 && !copier_.is_idle(); --most_pieces) {
        copier_.copy_piece();
        if (drain_.is_urgent()) {
            drain_.forward();
        }
    }
}

void Roster::follow() {
    keep_files(drain_.take_mappings(), drain_.take_parents());
    if (cgroup_ != nullptr && host_.now() >= next_census_) {
        describe_newcomers();
    }
    copy_files(pieces_for_each_read);
    if (pids_.size() > pids_last_alive_ * 2 + most_stale_pids) {
        forget_ended_processes();
    }
}

void Roster::finish() {
    next_census_ = 0;
    follow();
    kept_files_.keep_jit_maps();
    copy_files(SIZE_MAX);
}

void Roster::restate() {
    copier_.start_afresh();
    kept_files_.start_afresh();
    describe();
    kept_files_.keep_jit_maps();
    copy_files(SIZE_MAX);
}

} // namespace gharial::cpu
