#include "plugins/cpu_pmu/recording.hpp"

#include "plugins/cpu_pmu/declarations.hpp"
#include "plugins/cpu_pmu/power_levels.hpp"
#include "plugins/cpu_pmu/processes.hpp"
#include "plugins/cpu_pmu/running.hpp"
#include "plugins/cpu_pmu/thread_counts.hpp"

#include <poll.h>

#include <algorithm>

namespace gharial::cpu {
namespace {

/// Reads a second, so that a quiet ring's records still reach the file promptly.
constexpr double slowest_drain = 10;

/// For rings that only take the forks seen while attaching.
constexpr std::size_t fork_ring_size = 64 << 10;

} // namespace

Recording::Recording(const Circumstances& given, Plan plan)
    : host_(given.host), plan_(std::move(plan)), system_wide_(given.system_wide),
      writes_records_(plan_.has(Role::tracker)), ring_size_(wanted_ring_size(given.settings)),
      clock_(host_, plan_.kernel),
      watch_(host_, given.cpus,
             given.access.system_wide == 0 &&
                 (system_wide_ || !plan_.thread_counters.empty() || !plan_.levels.empty())),
      events_(host_, plan_.events, rings_), spe_(host_, given.settings.spe.buffer_size), drain_(host_, rings_, clock_),
      counts_(host_, plan_, events_, watch_), roster_(host_, drain_, given.settings.keep_size) {
    drain_.expect_stacks(given.settings.stack_size);
}

Status Recording::open(const Circumstances& given, Request& request) {
    std::vector<int> cpus = given.cpus.online;
    if (!system_wide_) {
        // A task's events outlast hotplug, but children could not inherit any that were opened later.
        cpus.insert(cpus.end(), given.cpus.offline.begin(), given.cpus.offline.end());
    }
    if (!given.settings.cgroup.empty()) {
        try {
            events_.confine_to(cgroup_.emplace(host_, given.settings.cgroup, cpus.front()).fd());
        } catch (const std::runtime_error& error) {
            return Status::unavailable(error.what());
        }
        roster_.confine_to(*cgroup_);
    }
    if (writes_records_) {
        map_rings(cpus, ring_size_);
    }
    if (Status status = open_targets(request, cpus, given.settings.inherit); !status.is_ok()) {
        return status;
    }
    const double poll_rate = request.rate();
    if (writes_records_) {
        request.grant_rate(std::max(poll_rate, slowest_drain));
    } else {
        rings_.clear();
    }
    for (const auto& [cpu, each] : rings_) {
        spe_.add_cpu(cpu, each.ring, events_);
        host_.wake(&gharial_host_wake::watch, each.owner.fd(), POLLIN);
    }
    open_side_sources(given, request);
    ticks_ = Beat(request.rate(), request.rate());
    polls_ = Beat(poll_rate, request.rate());
    summarise(given, plan_);
    declare_events(host_, plan_);
    return Status::ok();
}

void Recording::map_rings(const std::vector<int>& cpus, std::size_t size) {
    rings_ = open_rings(host_, plan_.kernel.dummy(), cpus, system_wide_ ? perf::every_task : perf::this_thread, size);
    ring_size_ = rings_.begin()->second.ring.size();
    if (ring_size_ < size) {
        host_.warn("each CPU's ring is " + in_kib(ring_size_) + ", not " + in_kib(size) + ": " +
                   explain_locked_memory(host_, cpus.size(), size).text());
    }
}

Status Recording::open_targets(const Request& request, const std::vector<int>& cpus, bool inherit) {
    if (system_wide_) {
        const int error = events_.add(perf::every_task, Trigger::start, cpus);
        return error == 0 ? Status::ok() : Status::failed(explain_target_error(host_, perf::every_task, error));
    }
    const auto running = request.pids().subspan(request.launched() ? 1 : 0);
    for (const int pid : running) {
        // A thread's id stands for its process.
        running_targets_.insert(static_cast<int>(status_number(host_, pid, "Tgid").value_or(pid)));
    }
    if (request.launched()) {
        launched_ = request.pids()[0];
        if (const int error = events_.add(*launched_, Trigger::exec, cpus)) {
            return Status::failed(explain_target_error(host_, *launched_, error));
        }
    }
    std::set<int> described = running_targets_;
    if (launched_ && request.plain_apc()) {
        // gatord describes its command before the exec, and a viewer may count on that.
        described.insert(*launched_);
    }
    roster_.confine_to(std::move(described));
    if (running_targets_.empty()) {
        return Status::ok();
    }
    if (!inherit) {
        return attach_to_threads(host_, {running.begin(), running.end()}, cpus, events_);
    }
    if (rings_.empty()) {
        map_rings(cpus, std::max(fork_ring_size, perf::page_size()));
    }
    return attach_to_running(host_, running_targets_, launched_, {plan_.kernel, clock_, cpus, rings_, events_});
}

void Recording::open_side_sources(const Circumstances& given, Request& request) {
    if (!plan_.thread_counters.empty()) {
        auto counts = std::make_unique<ThreadCounts>(host_, plan_, ring_size_,
                                                     cgroup_ ? std::optional(cgroup_->fd()) : std::nullopt);
        if (!system_wide_) {
            std::set<int> pids = running_targets_;
            if (launched_) {
                pids.insert(*launched_);
            }
            counts->confine_to(std::move(pids));
        }
        side_sources_.push_back(std::move(counts));
    }
    for (const Source source : {Source::frequency, Source::idle_state}) {
        const auto is_wanted = [source](const PlannedLevel& level) { return level.source == source; };
        try {
            if (std::any_of(plan_.levels.begin(), plan_.levels.end(), is_wanted)) {
                side_sources_.push_back(std::make_unique<PowerLevels>(given, plan_, clock_, source));
            }
        } catch (const pmu::Error& error) {
            for (const PlannedLevel& level : plan_.levels) {
                if (is_wanted(level)) {
                    request.refuse(*request.counters()[level.counter], error.what());
                }
            }
        }
    }
    for (const auto& source : side_sources_) {
        for (const int cpu : given.cpus.online) {
            source->add_cpu(cpu);
        }
    }
}

Status Recording::start() {
    bind_ids(host_, events_);
    watch_.restate();
    if (const int error = events_.enable()) {
        return Status::failed("cannot enable its perf events: " + error_text(error));
    }
    for (const auto& source : side_sources_) {
        source->start();
    }
    // After enabling, so that whatever changes during the walk through /proc is in a record.
    if (writes_records_) {
        roster_.describe();
    }
    // Until its exec, the command is a copy of gharial.
    if (launched_) {
        roster_.add(*launched_);
    }
    const std::uint64_t now = host_.now();
    ticks_.start(now);
    polls_.start(now);
    return Status::ok();
}

void Recording::follow_hotplug(bool has_polled) {
    const std::vector<CpuChange> changes = watch_.poll();
    if (!changes.empty() && !has_polled) {
        counts_.emit(); // before a CPU's events are closed
    }
    for (const CpuChange& change : changes) {
        if (system_wide_ && !change.is_online) {
            close_cpu(change.cpu);
        } else if (const int error = system_wide_ ? open_cpu(change.cpu) : 0) {
            close_cpu(change.cpu);
            host_.warn("CPU " + std::to_string(change.cpu) + " came online, but is not recorded: " + error_text(error));
        }
        for (const auto& source : side_sources_) {
            if (change.is_online) {
                source->add_cpu(change.cpu);
            } else {
                source->remove_cpu(change.cpu);
            }
        }
    }
}

void Recording::close_cpu(int cpu) {
    forward();
    events_.remove_cpu(cpu);
    counts_.remove_cpu(cpu);
    spe_.remove_cpu(cpu);
    if (rings_.contains(cpu)) {
        host_.wake(&gharial_host_wake::unwatch, rings_.at(cpu).owner.fd());
        rings_.erase(cpu);
    }
}

int Recording::open_cpu(int cpu) {
    if (writes_records_) {
        perf_event_attr attr = plan_.kernel.dummy();
        set_watermark(attr, ring_size_);
        CpuRing opened(host_, perf::Event(host_, attr, perf::every_task, cpu), ring_size_);
        if (opened.error() != 0) {
            return opened.error();
        }
        host_.wake(&gharial_host_wake::watch, opened.owner.fd(), POLLIN);
        rings_.emplace(cpu, std::move(opened));
    }
    if (const int error = events_.add(perf::every_task, Trigger::start, {cpu})) {
        return error;
    }
    if (writes_records_) {
        spe_.add_cpu(cpu, rings_.at(cpu).ring, events_);
    }
    bind_ids(host_, events_, cpu);
    return events_.enable(cpu);
}

void Recording::forward() {
    drain_.forward();
    spe_.forward();
    if (drain_.take_aux_overflow()) {
        host_.warn("SPE's buffer filled, so some of its samples are missing; raise cpu_pmu.spe_period or "
                   "cpu_pmu.spe_buffer_kib");
        if (!stopped_) {
            events_.resume(Role::spe);
        }
    }
}

void Recording::read() {
    const std::uint64_t now = host_.now();
    const bool is_tick = stopped_ || ticks_.is_due(now);
    const bool is_poll = stopped_ || polls_.is_due(now);
    if (is_poll) {
        counts_.emit();
    }
    if (is_tick) {
        clock_.follow_drift();
    }
    for (const auto& source : side_sources_) {
        source->read(is_poll);
    }
    if (stopped_) {
        drain_.finish(events_.lost());
        forward();
        watch_.finish();
    } else {
        forward();
    }
    if (is_tick && !stopped_) {
        follow_hotplug(is_poll);
    }
    if (writes_records_ && stopped_) {
        roster_.finish();
    } else if (writes_records_) {
        roster_.follow();
    }
}

void Recording::restate() {
    spe_.pair_clocks();
    declare_events(host_, plan_);
    bind_ids(host_, events_);
    watch_.restate();
    if (writes_records_) {
        roster_.restate();
    }
}

void Recording::stop() {
    events_.disable();
    for (const auto& source : side_sources_) {
        source->stop();
    }
    stopped_ = true;
}

} // namespace gharial::cpu
