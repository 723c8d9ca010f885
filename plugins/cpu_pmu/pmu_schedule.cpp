#include "plugins/cpu_pmu/pmu_schedule.hpp"

#include "plugins/cpu_pmu/contention.hpp"
#include "plugins/cpu_pmu/grouping.hpp"

#include <gharial/pmu/names.hpp>

#include <algorithm>
#include <deque>

namespace gharial::cpu {
namespace {

class PmuSchedule {
public:
    PmuSchedule(const Circumstances& given, Request& request, const pmu::Cluster& cluster)
        : given_(given), request_(request), cluster_(cluster), has_watchdog_(nmi_watchdog_is_on(given.host)) {}

    std::vector<PlannedEvent> make(std::vector<PlannedEvent> events, const std::string& no_multiplexing) && {
        // A sampler that took turns would bend the profile, so each keeps a counter.
        const auto counters = std::stable_partition(
            events.begin(), events.end(), [](const PlannedEvent& event) { return event.role == Role::sampler; });
        for (auto event = events.begin(); event != counters; ++event) {
            admit(std::move(*event), samplers_, {}, "samplers cannot take turns");
        }
        Group all;
        const auto defaults = std::stable_partition(counters, events.end(), [this](const PlannedEvent& event) {
            return (request_.counters()[event.counter]->flags & GHARIAL_COUNTER_BY_DEFAULT) == 0;
        });
        // Defaults take turns among themselves, but never make a named event take one.
        const auto givers = defaults == events.begin() ? events.end() : defaults;
        for (auto event = counters; event != givers; ++event) {
            const bool takes_turns = no_multiplexing.empty();
            if (admit(std::move(*event), counters_, takes_turns ? Group() : all,
                      takes_turns ? "the samplers hold them all" : no_multiplexing)) {
                all.push_back(all.size());
            }
        }
        Group held = givers != events.end() ? those_that_fit(all) : Group();
        for (auto event = givers; event != events.end(); ++event) {
            if (admit(std::move(*event), counters_, held, "a default gives way to those that were named")) {
                held.push_back(all.size());
                all.push_back(all.size());
            }
        }
        if (all.size() > 1 && !fits(all)) {
            for (const PlannedEvent& event : counters_) {
                request_.counters()[event.counter]->grant = GHARIAL_GRANT_MULTIPLEXED;
            }
        }
        return arrange();
    }

private:
    Group those_that_fit(const Group& events) const {
        Group fitting;
        for (const std::size_t index : events) {
            if (fits(fitting, &counters_[index])) {
                fitting.push_back(index);
            }
        }
        return fitting;
    }

    bool exceeds_users_limit(const std::vector<const PlannedEvent*>& events) const {
        const auto is_cycles = [this](const PlannedEvent* event) {
            return event->attr.type == cluster_.cycles.type && event->attr.config == cluster_.cycles.config[0];
        };
        const std::size_t limit = given_.settings.pmu_counters;
        return limit != 0 && events.size() > limit + (std::any_of(events.begin(), events.end(), is_cycles) ? 1 : 0);
    }

    bool fits(const Group& group, const PlannedEvent* another = nullptr) const {
        std::vector<const PlannedEvent*> events;
        for (const PlannedEvent& sampler : samplers_) {
            events.push_back(&sampler);
        }
        for (const std::size_t index : group) {
            events.push_back(&counters_[index]);
        }
        if (another != nullptr) {
            events.push_back(another);
        }
        if (events.size() < 2) {
            return true;
        }
        if (exceeds_users_limit(events)) {
            return false;
        }
        PlannedEvent watchdog = *events.front();
        if (has_watchdog_) {
            cluster_.cycles.apply_to(watchdog.attr);
            watchdog.attr.sample_period = 0;
            watchdog.config3 = 0;
            events.push_back(&watchdog);
        }
        return try_together(given_, events) == 0;
    }

    bool admit(PlannedEvent event, std::vector<PlannedEvent>& list, const Group& beside, const std::string& why) {
        if (!fits(beside, &event)) {
            request_.refuse(*request_.counters()[event.counter],
                            "too many events: the PMU has no counter left for it after " +
                                std::to_string(samplers_.size() + beside.size()) + " others, and " + why +
                                (has_watchdog_ ? "; `sysctl -w kernel.nmi_watchdog=0` frees one more" : ""));
            return false;
        }
        list.push_back(std::move(event));
        return true;
    }

    /// Those of the names that are being counted.
    Group find(const std::vector<std::string>& names) const {
        Group found;
        for (const std::string& name : names) {
            for (std::size_t index = 0; index < counters_.size(); ++index) {
                if (is_named(name, counters_[index].name, cluster_)) {
                    found.push_back(index);
                }
            }
        }
        return found;
    }

    std::vector<PlannedEvent> arrange() {
        Grouping grouping(counters_.size(), [this](const Group& group) { return fits(group); });
        for (const std::vector<std::string>& names : parse_groups(given_.settings.groups)) {
            if (!grouping.join(find(names))) {
                given_.host.warn("the group that starts with " + names.front() + " is too large for the PMU of " +
                                 cluster_.id + ", so its events take turns");
            }
        }
        // The host asks only for a metric's inputs, so any metric that has them all may be wanted.
        std::vector<Group> metrics;
        for (const pmu::Metric& metric : cluster_.metrics) {
            const std::vector<std::string> inputs = names_in(metric.formula, cluster_.id + "_");
            if (const Group found = find(inputs); found.size() == inputs.size()) {
                metrics.push_back(found);
            }
        }
        grouping.join_metrics(std::move(metrics), find({"ccnt"}));
        std::vector<PlannedEvent> arranged = samplers_;
        for (PlannedEvent& sampler : arranged) {
            sampler.attr.pinned = 1;
        }
        for (const Group& group : grouping.groups()) {
            for (const std::size_t index : group) {
                arranged.emplace_back(counters_[index]).is_member = index != group.front();
            }
        }
        return arranged;
    }

    const Circumstances& given_;
    Request& request_;
    const pmu::Cluster& cluster_;
    bool has_watchdog_;
    std::vector<PlannedEvent> samplers_;
    std::vector<PlannedEvent> counters_;
};

} // namespace

int try_together(const Circumstances& given, const std::vector<const PlannedEvent*>& events) {
    const PlannedEvent& first = *events.front();
    const std::vector<int>& online = given.cpus.online;
    const auto found = std::find_if(online.begin(), online.end(), [&](int cpu) { return first.runs_on(cpu); });
    const int cpu = found != online.end() ? *found : first.cpus.front();
    const int pid = given.system_wide && found != online.end() ? perf::every_task : perf::this_thread;
    std::deque<perf::Event> group;
    for (const PlannedEvent* event : events) {
        perf_event_attr attr = event->attr;
        attr.disabled = group.empty();
        // Arm's driver leaves a disabled leader out of its check, unless that waits for an exec.
        attr.enable_on_exec = group.empty();
        const perf::Event* leader = group.empty() ? nullptr : &group.front();
        if (const int error = group.emplace_back(given.host, attr, pid, cpu, leader, 0, event->config3).error()) {
            return error;
        }
    }
    return 0;
}

std::vector<PlannedEvent> schedule_pmu(const Circumstances& given, Request& request, const pmu::Cluster& cluster,
                                       std::vector<PlannedEvent> events, const std::string& no_multiplexing) {
    return PmuSchedule(given, request, cluster).make(std::move(events), no_multiplexing);
}

bool is_named(std::string_view entry, std::string_view counter, const pmu::Cluster& cluster) {
    return pmu::same_name(entry, counter) || pmu::same_name(cluster.id + "_" + std::string(entry), counter);
}

} // namespace gharial::cpu
