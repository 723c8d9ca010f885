#include "plugins/cpu_pmu/recording.hpp"

#include "plugins/cpu_pmu/inventory.hpp"
#include "plugins/cpu_pmu/machine.hpp"
#include "plugins/cpu_pmu/processes.hpp"
#include "plugins/cpu_pmu/running.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>

namespace gharial::cpu {
namespace {

/// Reads a second, so that a quiet ring's records still reach the file promptly.
constexpr double slowest_drain = 10;

/// For rings that only take the forks seen while attaching.
constexpr std::size_t fork_ring_size = 64 << 10;

constexpr std::size_t most_stale_pids = 1024;

/// 4 MiB.
constexpr std::size_t pieces_for_each_read = 64;

} // namespace

Recording::Recording(const Host& host, Settings settings, Plan plan, std::vector<int> cpus)
    : host_(host), settings_(std::move(settings)), plan_(std::move(plan)), cpus_(std::move(cpus)),
      events_(host, plan_.events, cpus_, rings_), drain_(host, rings_), copier_(host, settings_.keep_size),
      kept_files_(host, copier_) {
    drain_.expect_stacks(settings_.stack_size);
}

Status Recording::open(Request& request) {
    system_wide_ = request.system_wide() || request.pids().empty() || !settings_.cgroup.empty();
    if (!settings_.cgroup.empty()) {
        events_.confine_to(cgroup_.emplace(host_, settings_.cgroup, cpus_.front()).fd());
    }
    const bool writes_records = plan_.has(Role::tracker);
    if (writes_records) {
        map_rings(wanted_ring_size(settings_));
    }
    if (Status status = open_targets(request); !status.is_ok()) {
        return status;
    }
    plan_.trials.clear();

    if (writes_records) {
        request.grant_rate(std::max(request.rate(), slowest_drain));
        for (const auto& [cpu, each] : rings_) {
            host_.wake(&gharial_host_wake::watch, each.owner.fd(), POLLIN);
        }
    } else {
        rings_.clear();
    }
    poll_interval_ = request.rate() > 0 ? static_cast<std::uint64_t>(1e9 / request.rate()) : 0;
    summarise();
    declare_events();
    return Status::ok();
}

void Recording::map_rings(std::size_t size) {
    rings_ = open_rings(host_, cpus_, system_wide_ ? perf::every_task : perf::this_thread, size);
    if (const std::size_t granted = rings_.begin()->second.ring.size(); granted < size) {
        host_.warn("each CPU's ring is " + in_kib(granted) + ", not " + in_kib(size) + ": " +
                   explain_locked_memory(host_, cpus_.size(), size).text());
    }
}

Status Recording::open_targets(const Request& request) {
    if (system_wide_) {
        const int error = events_.add(perf::every_task, Trigger::start);
        return error == 0 ? Status::ok() : Status::failed(explain_target_error(host_, perf::every_task, error));
    }
    for (const int pid : request.pids().subspan(request.launched() ? 1 : 0)) {
        // A thread's id stands for its process.
        pids_.insert(static_cast<int>(status_number(host_, pid, "Tgid").value_or(pid)));
    }
    if (request.launched()) {
        launched_ = request.pids()[0];
        if (const int error = events_.add(*launched_, Trigger::exec)) {
            return Status::failed(explain_target_error(host_, *launched_, error));
        }
    }
    drain_.follow_processes(pids_);
    if (pids_.empty()) {
        return Status::ok();
    }
    if (rings_.empty()) {
        map_rings(std::max(fork_ring_size, perf::page_size()));
    }
    return attach_to_running(host_, pids_, launched_, cpus_, rings_, events_);
}

void Recording::summarise() const {
    const auto set_flag = [this](const char* name, bool value) {
        host_.perf(&gharial_host_perf::set_attribute, name, value ? "1" : "0");
    };
    host_.perf(&gharial_host_perf::set_attribute, "nosync", "");
    // A viewer that is told otherwise looks for the schedule in sched_switch samples, and not in switch records.
    set_flag("perf.can_access_tracepoints", false);
    set_flag("perf.has_attr_context_switch", plan_.context_switches);
    set_flag("perf.is_root", ::geteuid() == 0);
    set_flag("perf.is_system_wide", system_wide_);
    if (plan_.off_cpu) {
        set_flag("perf.off_cpu", true);
    }
    host_.perf(&gharial_host_perf::set_attribute, "perf.max_stack", std::to_string(deepest_stack(host_)).c_str());
    summarise_pmus(host_);
    host_.perf(&gharial_host_perf::set_sample_rate, plan_.sample_rate);
    if (plan_.samples_kernel) {
        host_.perf(&gharial_host_perf::want_kernel_symbols);
    }
}

void Recording::declare_events() const {
    for (std::uint32_t index = 0; index < plan_.events.size(); ++index) {
        if (const PlannedEvent& event = plan_.events[index]; event.writes_records()) {
            perf_event_attr attr = event.attr;
            attr.inherit = !system_wide_;
            host_.perf(&gharial_host_perf::declare_event, index, event.counter,
                       event.role == Role::sampler ? GHARIAL_PERF_SAMPLER : 0, &attr, sizeof attr);
        }
    }
}

void Recording::bind_events() const {
    for (std::uint32_t index = 0; index < plan_.events.size(); ++index) {
        if (plan_.events[index].writes_records()) {
            const std::vector<std::uint64_t> ids = events_.ids(index);
            host_.perf(&gharial_host_perf::bind_ids, index, ids.data(), ids.size());
        }
    }
    for (const auto& [cpu, each] : rings_) {
        host_.perf(&gharial_host_perf::cpu_state, cpu, 1);
    }
}

void Recording::forget_ended_processes() {
    // Exit records cannot tell: a process may outlive its main thread, and rings are not drained in order of time.
    std::erase_if(pids_, [this](int pid) { return !File(host_, process_folder(pid)); });
    pids_last_alive_ = pids_.size();
}

void Recording::describe_processes() {
    if (!plan_.has(Role::tracker)) {
        return;
    }
    std::vector<int> pids;
    if (system_wide_) {
        pids = cgroup_ ? cgroup_->processes() : all_processes(host_);
    } else if (!pids_.empty()) {
        pids_ = with_descendants(host_, std::move(pids_));
        forget_ended_processes();
        pids.assign(pids_.begin(), pids_.end());
    }
    Inventory inventory(host_);
    for (const int pid : pids) {
        keep_files(inventory.add(pid));
        // Descriptions should precede the samples that need them, but not at the price of losing those.
        if (drain_.is_urgent()) {
            drain_.forward();
        }
    }
}

void Recording::keep_files(const std::vector<Mapping>& mappings) {
    if (settings_.keep_size != 0) {
        kept_files_.consider(mappings);
    }
}

void Recording::copy_files(std::size_t most_pieces) {
    for (; most_pieces != 0 && !copier_.is_idle(); --most_pieces) {
        copier_.copy_piece();
        if (drain_.is_urgent()) {
            drain_.forward();
        }
    }
}

Status Recording::start() {
    bind_events();
    // The totals' starting point: by the first read, a launched command may be well under way.
    events_.emit_totals();
    if (const int error = events_.enable()) {
        return Status::failed("cannot enable its perf events: " + error_text(error));
    }
    // After enabling, so that whatever changes during the walk through /proc is in a record.
    describe_processes();
    // Until its exec, the command is a copy of gharial.
    if (launched_) {
        pids_.insert(*launched_);
    }
    next_poll_ = host_.now() + poll_interval_;
    return Status::ok();
}

bool Recording::poll_is_due() {
    // Filling rings bring reads between the timer's ticks. The slack lets an early tick count.
    const std::uint64_t now = host_.now();
    if (now + poll_interval_ / 2 < next_poll_) {
        return false;
    }
    next_poll_ = std::max(next_poll_, now - poll_interval_ / 4) + poll_interval_;
    return true;
}

void Recording::read() {
    if (stopped_ || poll_is_due()) {
        events_.emit_totals();
    }
    if (stopped_) {
        drain_.finish(events_.lost());
    } else {
        drain_.forward();
    }
    keep_files(drain_.take_mappings());
    if (stopped_) {
        kept_files_.keep_jit_maps();
    }
    copy_files(stopped_ ? SIZE_MAX : pieces_for_each_read);
    if (pids_.size() > pids_last_alive_ * 2 + most_stale_pids) {
        forget_ended_processes();
    }
}

void Recording::restate() {
    declare_events();
    bind_events();
    copier_.start_afresh();
    kept_files_.start_afresh();
    describe_processes();
    kept_files_.keep_jit_maps();
    copy_files(SIZE_MAX);
}

void Recording::stop() {
    events_.disable();
    stopped_ = true;
}

} // namespace gharial::cpu
