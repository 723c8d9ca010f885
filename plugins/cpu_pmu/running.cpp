#include "plugins/cpu_pmu/running.hpp"

#include "plugins/cpu_pmu/attach.hpp"
#include "plugins/cpu_pmu/processes.hpp"
#include "plugins/cpu_pmu/records.hpp"

#include <gharial/descriptor_limit.hpp>

#include <unistd.h>

#include <utility>

namespace gharial::cpu {
namespace {

std::vector<PlannedEvent> fork_watch_plan(const Kernel& kernel) {
    perf_event_attr attr = kernel.dummy();
    attr.task = 1;
    attr.disabled = 0;
    return {{attr, Role::tracker}};
}

class RunningProcesses final : public Attachable {
public:
    RunningProcesses(const Host& host, std::set<int> pids, std::optional<int> launched, const Attachments& to)
        : host_(host), pids_(std::move(pids)), launched_(launched), to_(to), watches_(host, watch_plan_, to.rings) {}

    std::vector<int> live_threads() override {
        pids_ = with_descendants(host_, std::move(pids_));
        if (launched_) {
            pids_.erase(*launched_);
        }
        std::vector<int> threads;
        for (const int pid : pids_) {
            for (const int thread : threads_of(host_, pid)) {
                threads.push_back(thread);
                process_of_[thread] = pid;
            }
        }
        return threads;
    }

    std::vector<Fork> new_forks() override {
        collect_forks();
        return std::exchange(forks_, {});
    }

    std::optional<Opening> attach(int thread) override {
        // Attaching to thousands of threads takes long enough for a ring to fill.
        collect_forks();
        int error = watches_.add(thread, Trigger::start, to_.cpus);
        const std::uint64_t begin = host_.now();
        if (error == 0) {
            error = to_.events.add(thread, Trigger::start, to_.cpus);
        }
        if (error == 0) {
            return Opening{begin, host_.now()};
        }
        watches_.remove(thread);
        const int pid = process_of_.at(thread);
        if (error == EACCES || error == EPERM) {
            forbidden_.emplace(pid, error);
        } else if (error != ESRCH) {
            throw std::runtime_error(explain_target_error(host_, pid, error));
        }
        return std::nullopt;
    }

    void detach(int thread) override {
        to_.events.remove(thread);
        watches_.remove(thread);
    }

    /// The errno for each process.
    const std::map<int, int>& forbidden() const { return forbidden_; }

private:
    void collect_forks() {
        for (auto& [cpu, each] : to_.rings) {
            each.ring.discard([this](const perf::Record& record) {
                if (record.type() == PERF_RECORD_FORK) {
                    const TaskRecord task(record);
                    forks_.push_back({task.parent_tid, task.tid, to_.clock.to_capture(task.time)});
                }
            });
        }
    }

    const Host& host_;
    std::set<int> pids_;
    std::optional<int> launched_;
    const Attachments& to_;
    const std::vector<PlannedEvent> watch_plan_ = fork_watch_plan(to_.kernel);
    EventSet watches_;
    std::vector<Fork> forks_;
    std::map<int, int> process_of_;
    std::map<int, int> forbidden_;
};

} // namespace

Status attach_to_running(const Host& host, const std::set<int>& pids, std::optional<int> launched,
                         const Attachments& to) {
    std::map<int, int> forbidden;
    {
        RunningProcesses processes(host, pids, launched, to);
        if (const std::size_t doubtful = attach_all(processes)) {
            host.warn(std::to_string(doubtful) +
                      " threads started while gharial was attaching, and may be recorded only in part; -a misses none");
        }
        forbidden = processes.forbidden();
    }
    // The capture does not declare the watches, so none of their records may reach it.
    for (auto& [cpu, each] : to.rings) {
        each.ring.discard([](const perf::Record& /*record*/) {});
    }
    if (forbidden.empty()) {
        return to.events.empty() ? Status::unavailable(explain_target_error(host, *pids.begin(), ESRCH)) : Status::ok();
    }
    std::string reason = explain_target_error(host, forbidden.begin()->first, forbidden.begin()->second);
    if (forbidden.size() > 1) {
        reason += " (" + std::to_string(forbidden.size()) + " processes were refused in all)";
    }
    if (to.events.empty()) {
        return Status::unavailable(reason);
    }
    host.warn(reason);
    return Status::ok();
}

Status attach_to_threads(const Host& host, const std::set<int>& threads, const std::vector<int>& cpus,
                         EventSet& events) {
    std::string refusals;
    for (const int thread : threads) {
        if (const int error = events.add(thread, Trigger::start, cpus)) {
            refusals += (refusals.empty() ? "" : "; ") + explain_target_error(host, thread, error);
        }
    }
    if (refusals.empty()) {
        return Status::ok();
    }
    if (events.empty()) {
        return Status::unavailable(refusals);
    }
    host.warn(refusals);
    return Status::ok();
}

std::string explain_target_error(const Host& host, int pid, int error) {
    const std::string subject =
        pid == perf::every_task ? "cannot record the system: " : "cannot record process " + std::to_string(pid) + ": ";
    if (error == EMFILE) {
        return subject + "it takes a descriptor for each event, thread and CPU, and the limit is " +
               std::to_string(raise_descriptor_limit()) + "; raise `ulimit -Hn`, or choose fewer counters" +
               (pid == perf::every_task ? "" : ", or use -a");
    }
    if (pid == perf::every_task || (error != EACCES && error != EPERM)) {
        return subject + error_text(error);
    }
    // CAP_PERFMON also opens its events from Linux 5.9 on, but may leave its maps closed.
    const auto owner = status_number(host, pid, "Uid");
    if (owner && *owner != ::getuid()) {
        return subject + "it belongs to user " + std::to_string(*owner) +
               "; run gharial as that user or as root, or give it CAP_SYS_PTRACE";
    }
    return subject + "it is privileged or not dumpable; run gharial as root, or give it CAP_SYS_PTRACE";
}

} // namespace gharial::cpu
