#include "plugins/cpu_pmu/event_set.hpp"

#include <sys/resource.h>

#include <algorithm>

namespace gharial::cpu {
namespace {

/// Left for the host, the other providers and our own reading of /proc.
constexpr std::uint64_t spare_descriptors = 32;

} // namespace

std::uint64_t raise_descriptor_limit() {
    rlimit limit{};
    if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) {
        return RLIM_INFINITY;
    }
    const rlimit raised{limit.rlim_max, limit.rlim_max};
    return ::setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

EventSet::EventSet(const Host& host, const std::vector<PlannedEvent>& planned, const std::vector<int>& cpus,
                   const Rings& rings)
    : host_(host), planned_(planned), cpus_(cpus), rings_(rings), descriptor_limit_(raise_descriptor_limit()) {
    for (const PlannedEvent& event : planned) {
        first_total_.push_back(totals_.size());
        if (event.counter != GHARIAL_ALL) {
            for (const int cpu : cpus) {
                totals_.push_back(integer_value(event.counter, 0, cpu));
            }
        }
    }
}

int EventSet::add(int target, Trigger trigger) {
    std::vector<Opened> events;
    for (std::size_t planned = 0; planned < planned_.size(); ++planned) {
        perf_event_attr attr = planned_[planned].attr;
        attr.inherit = target != perf::every_task;
        attr.enable_on_exec = trigger == Trigger::exec;
        for (std::size_t cpu_index = 0; cpu_index < cpus_.size(); ++cpu_index) {
            events.push_back({perf::Event(host_, attr, cgroup_fd_.value_or(target), cpus_[cpu_index], nullptr,
                                          cgroup_fd_ ? PERF_FLAG_PID_CGROUP : 0),
                              planned, cpu_index});
            if (const int error = connect(events.back())) {
                return error;
            }
        }
    }
    targets_.insert_or_assign(target, Target{trigger, std::move(events)});
    return 0;
}

int EventSet::connect(Opened& opened) const {
    if (!opened.event) {
        return opened.event.error();
    }
    if (opened.event.fd() + spare_descriptors >= descriptor_limit_) {
        return EMFILE;
    }
    if (!planned_[opened.planned].writes_records()) {
        return 0;
    }
    const int error = opened.event.redirect_to(rings_.at(cpus_[opened.cpu_index]).owner);
    return error != 0 ? error : opened.event.read_id(opened.id);
}

int EventSet::enable() const {
    for (const auto& [task, target] : targets_) {
        for (const Opened& opened : target.events) {
            if (const int error = target.trigger == Trigger::start ? opened.event.enable() : 0) {
                return error;
            }
        }
    }
    return 0;
}

void EventSet::disable() const {
    for (const auto& [task, target] : targets_) {
        // Backwards, so that the tracker outlasts the samplers.
        std::for_each(target.events.rbegin(), target.events.rend(), [](const Opened& each) { each.event.disable(); });
    }
}

std::vector<std::uint64_t> EventSet::ids(std::size_t planned) const {
    std::vector<std::uint64_t> found;
    for (const auto& [task, target] : targets_) {
        for (const Opened& opened : target.events) {
            if (opened.planned == planned) {
                found.push_back(opened.id);
            }
        }
    }
    return found;
}

void EventSet::emit_totals() {
    if (totals_.empty()) {
        return;
    }
    for (gharial_value& total : totals_) {
        total = integer_value(total.counter, 0, total.instance);
    }
    for (const auto& [task, target] : targets_) {
        for (const Opened& opened : target.events) {
            if (planned_[opened.planned].counter == GHARIAL_ALL) {
                continue;
            }
            gharial_value& total = totals_[first_total_[opened.planned] + opened.cpu_index];
            if (const auto reading = opened.event.read()) {
                total.as.integer += static_cast<std::int64_t>(reading->value);
            } else {
                // A sum that lacks one thread would look like a total that had wrapped.
                total.type = GHARIAL_VALUE_MISSING;
            }
        }
    }
    host_.emit(totals_);
}

std::optional<std::uint64_t> EventSet::lost() const {
    std::optional<std::uint64_t> sum;
    for (const auto& [task, target] : targets_) {
        for (const Opened& opened : target.events) {
            if ((planned_[opened.planned].attr.read_format & perf::format_lost) == 0) {
                continue;
            }
            if (const auto reading = opened.event.read()) {
                sum = sum.value_or(0) + reading->lost;
            }
        }
    }
    return sum;
}

} // namespace gharial::cpu
