#include "plugins/cpu_pmu/event_set.hpp"

#include <gharial/descriptor_limit.hpp>

#include <algorithm>

namespace gharial::cpu {
namespace {

/// Left for the host, the other providers and our own reading of /proc.
constexpr std::uint64_t spare_descriptors = 32;

} // namespace

EventSet::EventSet(const Host& host, const std::vector<PlannedEvent>& planned, const Rings& rings)
    : host_(host), planned_(planned), rings_(rings), descriptor_limit_(raise_descriptor_limit()) {}

int EventSet::add(int target, Trigger trigger, const std::vector<int>& cpus) {
    std::vector<Opened> events;
    for (const int cpu : cpus) {
        std::size_t leader = 0;
        for (std::size_t index = 0; index < planned_.size(); ++index) {
            const PlannedEvent& planned = planned_[index];
            if (!planned.runs_on(cpu)) {
                continue;
            }
            leader = planned.is_member ? leader : events.size();
            const perf::Event* group = planned.is_member ? &events[leader].event : nullptr;
            events.push_back(
                {group == nullptr || *group ? open(planned, target, trigger, cpu, group) : perf::Event(), index, cpu});
            if (const int error = connect(events.back())) {
                return error;
            }
        }
    }
    std::vector<Opened>& all = targets_.try_emplace(target, Target{trigger, {}}).first->second.events;
    std::move(events.begin(), events.end(), std::back_inserter(all));
    // So that the tracker starts before the samplers of every CPU, and outlasts them.
    std::stable_sort(all.begin(), all.end(), [](const Opened& a, const Opened& b) { return a.planned < b.planned; });
    return 0;
}

perf::Event EventSet::open(const PlannedEvent& planned, int target, Trigger trigger, int cpu,
                           const perf::Event* leader) const {
    perf_event_attr attr = planned.attr;
    attr.inherit = planned.inherits && target != perf::every_task;
    if (leader != nullptr) {
        attr.disabled = 0;
    } else {
        attr.enable_on_exec = trigger == Trigger::exec;
    }
    const std::uint32_t flags = cgroup_fd_ ? PERF_FLAG_PID_CGROUP : 0;
    return {host_, attr, cgroup_fd_.value_or(target), cpu, leader, flags, planned.config3};
}

int EventSet::connect(Opened& opened) const {
    const PlannedEvent& planned = planned_[opened.planned];
    if (const int error = opened.event.error()) {
        const bool is_about_target =
            error == ESRCH || error == EACCES || error == EPERM || error == EMFILE || error == ENODEV;
        if (is_about_target || planned.name.empty()) {
            return error;
        }
        host_.warn(planned.name + " is not recorded on CPU " + std::to_string(opened.cpu) + ": " +
                   (error == EBADF ? "its group's first event was refused" : explain_event_error(planned.attr, error)));
        return 0;
    }
    if (opened.event.fd() + spare_descriptors >= descriptor_limit_) {
        return EMFILE;
    }
    if (!planned.writes_records()) {
        return 0;
    }
    const int error = opened.event.redirect_to(rings_.at(opened.cpu).owner);
    return error != 0 ? error : opened.event.read_id(opened.id);
}

void EventSet::remove_cpu(int cpu) {
    visit([&](const Opened& opened) { lost_by_removed_ += opened.cpu == cpu ? lost_by(opened).value_or(0) : 0; });
    for (auto& [task, target] : targets_) {
        std::erase_if(target.events, [cpu](const Opened& opened) { return opened.cpu == cpu; });
    }
}

int EventSet::enable(std::optional<int> cpu) const {
    for (const auto& [task, target] : targets_) {
        for (const Opened& opened : target.events) {
            const bool is_due = target.trigger == Trigger::start && opened.cpu == cpu.value_or(opened.cpu) &&
                                opened.event && !planned_[opened.planned].is_member;
            if (const int error = is_due ? opened.event.enable() : 0) {
                return error;
            }
        }
    }
    return 0;
}

void EventSet::disable() const {
    for (const auto& [task, target] : targets_) {
        std::for_each(target.events.rbegin(), target.events.rend(), [this](const Opened& opened) {
            if (!planned_[opened.planned].is_member) {
                opened.event.disable();
            }
        });
    }
}

void EventSet::resume(Role role) const {
    visit([&](const Opened& opened) {
        if (planned_[opened.planned].role == role) {
            opened.event.enable();
        }
    });
}

std::vector<std::vector<std::uint64_t>> EventSet::ids(std::optional<int> cpu) const {
    std::vector<std::vector<std::uint64_t>> found(planned_.size());
    visit([&](const Opened& opened) {
        if (opened.event && planned_[opened.planned].writes_records() && opened.cpu == cpu.value_or(opened.cpu)) {
            found[opened.planned].push_back(opened.id);
        }
    });
    return found;
}

const perf::Event* EventSet::find(Role role, int cpu) const {
    const perf::Event* found = nullptr;
    visit([&](const Opened& opened) {
        if (opened.event && opened.cpu == cpu && planned_[opened.planned].role == role) {
            found = &opened.event;
        }
    });
    return found;
}

std::optional<std::uint64_t> EventSet::lost_by(const Opened& opened) const {
    const bool is_counted = (planned_[opened.planned].attr.read_format & perf::format_lost) != 0;
    const auto reading = is_counted ? opened.event.read() : std::nullopt;
    return reading ? std::optional(reading->lost) : std::nullopt;
}

std::optional<std::uint64_t> EventSet::lost() const {
    std::optional<std::uint64_t> sum;
    visit([&](const Opened& opened) {
        if (const auto count = lost_by(opened)) {
            sum = sum.value_or(lost_by_removed_) + *count;
        }
    });
    return sum;
}

} // namespace gharial::cpu
