#include "plugins/cpu_pmu/cpu_counts.hpp"

#include "plugins/cpu_pmu/contention.hpp"
#include "plugins/cpu_pmu/scaling.hpp"

#include <utility>

namespace gharial::cpu {

void CpuCounts::Total::add(const perf::Event& event) {
    is_open = true;
    if (const auto reading = event.read()) {
        now.value += reading->value;
        now.time_enabled += reading->time_enabled;
        now.time_running += reading->time_running;
    } else {
        is_whole = false;
    }
}

void CpuCounts::Total::finish() {
    *this = {.last = is_whole ? now : last, .waited = waited};
}

CpuCounts::CpuTotals& CpuCounts::totals_on(int cpu) {
    CpuTotals& totals = cpus_[cpu];
    totals.counters.resize(planned_.size());
    return totals;
}

void CpuCounts::read_yardsticks(Total CpuTotals::*total) {
    if (has_yardstick_) {
        events_.visit([&](const EventSet::Opened& opened) {
            if (planned_[opened.planned].role == Role::yardstick) {
                (totals_on(opened.cpu).*total).add(opened.event);
            }
        });
    }
}

void CpuCounts::emit() {
    read_yardsticks(&CpuTotals::stay_before);
    events_.visit([this](const EventSet::Opened& opened) {
        if (planned_[opened.planned].counter != GHARIAL_ALL) {
            totals_on(opened.cpu).counters[opened.planned].add(opened.event);
        }
    });
    read_yardsticks(&CpuTotals::stay_after);
    values_.clear();
    for (auto& [cpu, totals] : cpus_) {
        add_values(cpu, totals);
    }
    if (!values_.empty()) {
        host_.emit(values_);
    }
    if (!newly_starved_.empty()) {
        host_.warn("no turn on the PMU came for " + std::exchange(newly_starved_, {}) +
                   ", so there are gaps: " + explain_held_counters(host_));
    }
}

void CpuCounts::note_wait(std::size_t index, Total& total, std::uint64_t ran, std::uint64_t wanted) {
    // Twice the slowest kernel tick. Our own events' turns explain a wait of one tick for each.
    constexpr std::uint64_t longest_turn = 20'000'000;
    total.waited = ran != 0 ? 0 : total.waited + wanted;
    // A pinned event that found no room cannot be read.
    const bool is_evicted = planned_[index].attr.pinned != 0 && !total.is_whole;
    if ((is_evicted || total.waited > longest_turn * planned_.size()) && starved_.insert(index).second) {
        newly_starved_ += (newly_starved_.empty() ? "" : ", ") + planned_[index].name;
    }
}

void CpuCounts::add_values(int cpu, CpuTotals& totals) {
    const Stay stay{.inner = increase_between(totals.stay_after.last, totals.stay_before.now),
                    .outer = increase_between(totals.stay_before.last, totals.stay_after.now)};
    totals.stay_before.finish();
    totals.stay_after.finish();
    const bool is_online = watch_.is_online(cpu);
    // A group's members take their leader's times, so that scaling keeps their ratios.
    perf::Reading timed;
    for (std::size_t index = 0; index < planned_.size(); ++index) {
        Total& total = totals.counters[index];
        if (!total.is_open) {
            continue;
        }
        const PlannedEvent& planned = planned_[index];
        const perf::Reading increase = increase_between(total.last, total.now);
        timed = planned.is_member ? timed : increase;
        timed.value = increase.value;
        if (planned.attr.pinned != 0) {
            timed.time_enabled = timed.time_running; // it takes no turns, so any wait was for another CPU
        }
        if (is_online || increase.value != 0) {
            values_.push_back(total.is_whole
                                  ? scaled_value(planned.counter, cpu, timed, has_yardstick_ ? &stay : nullptr)
                                  : missing_value(planned.counter, cpu));
        }
        if (is_online && planned.needs_hardware()) {
            note_wait(index, total, timed.time_running, has_yardstick_ ? stay.inner.time_running : timed.time_enabled);
        }
        total.finish();
    }
}

} // namespace gharial::cpu
