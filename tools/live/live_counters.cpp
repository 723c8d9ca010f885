#include "tools/live/live_counters.hpp"

#include "core/base/clock.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"

#include <cmath>

namespace gharial::tools {
namespace {

/// An event belongs to whichever thread ran, which would make a series of every thread.
ValuePlace without_passing_thread(ValuePlace place) {
    place.task = place.is_of_event ? 0 : place.task;
    return place;
}

} // namespace

LiveCounters::LiveCounters(Capture& capture, const LiveHealth& health, TaskNames& names, std::size_t most_tasks)
    : capture_(capture), health_(health), names_(names), most_tasks_(most_tasks) {
    for (const auto& [key, label] : capture.manifest().counters) {
        counters_[key] = {.label = label, .has_instances = label.per_cpu};
    }
}

// Only at the first value have the grants given each input its multiplier.
DerivedCounters& LiveCounters::derived() {
    if (!derived_) {
        capture_.apply_grants();
        derived_.emplace(capture_.manifest(), [this](const ValuePlace& place, std::optional<double> value) {
            value ? store(place, *value) : store_gap(place);
        });
        warnings_ = derived_->warnings();
    }
    return *derived_;
}

/// In nanoseconds; 0 for a provider that is not polled.
double LiveCounters::poll_period(std::int32_t provider) const {
    constexpr double gatords_rate = 10;
    const auto found = health_.providers().find(provider);
    const double own_rate = found != health_.providers().end() ? found->second.rate : 0;
    const double rate = capture_.index().has_own_stream() ? own_rate : gatords_rate;
    return rate > 0 ? core::second / std::max(rate, 1e-6) : 0;
}

std::uint64_t LiveCounters::allowed_silence(std::int32_t provider) const {
    return std::max(5 * core::second, static_cast<std::uint64_t>(3 * poll_period(provider)));
}

std::uint64_t LiveCounters::longest_silence() const {
    std::uint64_t longest = 0;
    for (const auto& [number, provider] : health_.providers()) {
        longest = std::max(longest, allowed_silence(number));
    }
    return longest;
}

// A series that only tells of changes, as a CPU's frequency may, holds for any time.
bool LiveCounters::is_current(const LiveCounter& counter, SeriesId id, const LiveSeries& series) const {
    const bool is_due = id.task != 0 || series.steadiness > 1;
    return series.time >= series.gap_time &&
           (!is_due || core::now() - series.heard < allowed_silence(counter.provider));
}

LiveSeries* LiveCounters::admit(LiveCounter& counter, SeriesId id) {
    if (const auto found = counter.series.find(id); found != counter.series.end()) {
        return &found->second;
    }
    if (series_count_ >= most_series ||
        (id.task != 0 && series_by_task_.size() >= most_tasks_ && !series_by_task_.contains(id.task))) {
        ++dropped_;
        return nullptr;
    }
    ++series_count_;
    if (id.task != 0) {
        ++series_by_task_[id.task];
    }
    counter.has_instances = counter.has_instances || id.instance != 0;
    return &counter.series[id];
}

bool LiveCounters::store(const ValuePlace& place, double value) {
    constexpr int most_steadiness = 20;
    const auto found = counters_.find(place.key);
    LiveSeries* series = found != counters_.end() ? admit(found->second, {place.instance, place.task}) : nullptr;
    if (series == nullptr) {
        return false;
    }
    LiveCounter& counter = found->second;
    counter.latest = std::max(counter.latest, place.time);
    series->total += std::max(value, 0.0);
    series->recent_sum += value;
    ++series->recent_count;
    series->heard = core::now();
    if (place.time >= series->time) {
        if (series->time != before_start) {
            const double period = poll_period(counter.provider);
            const double step = static_cast<double>(place.time) - static_cast<double>(series->time);
            series->steadiness += std::abs(step - period) < period / 3 ? 1 : -1;
            series->steadiness = std::clamp(series->steadiness, -most_steadiness, most_steadiness);
        }
        series->time = place.time;
        series->latest = value;
    }
    return true;
}

bool LiveCounters::store_gap(const ValuePlace& place) {
    const auto found = counters_.find(place.key);
    if (found == counters_.end()) {
        return false;
    }
    LiveCounter& counter = found->second;
    counter.latest = std::max(counter.latest, place.time);
    if (place.instance != all_instances) {
        const auto one = counter.series.find({place.instance, place.task});
        if (one != counter.series.end()) {
            one->second.gap_time = std::max(one->second.gap_time, place.time);
        }
        return one != counter.series.end();
    }
    for (auto& [id, series] : counter.series) {
        if (place.task == 0 || place.task == id.task) {
            series.gap_time = std::max(series.gap_time, place.time);
        }
    }
    return !counter.series.empty();
}

void LiveCounters::on_value(const ValuePlace& given, const Number& value) {
    const ValuePlace place = without_passing_thread(given);
    DerivedCounters& formulas = derived();
    names_.note_use(place.task);
    if (store(place, as_real(value))) {
        formulas.add(place, as_real(value));
    }
}

void LiveCounters::on_gap(const ValuePlace& given) {
    const ValuePlace place = without_passing_thread(given);
    if (store_gap(place)) {
        derived().add(place, std::nullopt);
    }
}

void LiveCounters::on_grant(const GrantRecord& grant) {
    if (const auto found = counters_.find(grant.key); found != counters_.end()) {
        found->second.provider = grant.provider;
        found->second.label.multiplier = grant.multiplier;
    }
}

// A provider that is not polled leaves no gaps when it fails.
void LiveCounters::on_provider(const ProviderRecord& provider) {
    for (const auto& [key, counter] : counters_) {
        if (counter.provider == provider.provider && provider.state != apc::ProviderState::ok) {
            on_gap({std::min(counter.latest, INT64_MAX - 1) + 1, key, all_instances});
        }
    }
}

void LiveCounters::on_power_off(const PowerOffRecord& interval) {
    for (const auto& [key, counter] : counters_) {
        for (const auto& [id, series] : counter.series) {
            if (counter.provider == interval.provider && series.time < interval.to &&
                (interval.instance == all_instances || interval.instance == id.instance)) {
                on_gap({interval.to, key, id.instance, id.task});
            }
        }
    }
}

void LiveCounters::on_instance(const InstanceRecord& instance) {
    constexpr std::size_t longest = 256;
    if (instance_names_.size() < most_series && !instance.name.empty()) {
        instance_names_[{instance.provider, instance.key, instance.instance}] = instance.name.substr(0, longest);
    }
}

std::map<std::int32_t, std::string> LiveCounters::instance_names(std::int32_t key) const {
    const LiveCounter& counter = counters_.at(key);
    std::map<std::int32_t, std::string> names;
    std::set<std::string> taken;
    for (const auto& [id, series] : counter.series) {
        const auto [entry, is_new] = names.try_emplace(id.instance);
        if (!is_new) {
            continue;
        }
        std::string& name = entry->second;
        name = counter.has_instances ? std::to_string(id.instance) : "";
        for (const std::int32_t scope : {0, key}) {
            const auto given = instance_names_.find({counter.provider, scope, id.instance});
            name = given != instance_names_.end() ? core::printable(given->second) : name;
        }
        while (!taken.insert(name).second) {
            name += core::formatted(" #{}", id.instance);
        }
    }
    return names;
}

std::int32_t LiveCounters::declare(const CounterLabel& label) {
    constexpr std::int32_t most_declared = 1000;
    // A capture's own keys are never negative.
    std::int32_t key = -1;
    for (; counters_.contains(key); --key) {
        if (counters_.at(key).label.name == label.name) {
            return key;
        }
    }
    if (key >= -most_declared) {
        counters_[key].label = label;
    }
    return key;
}

void LiveCounters::evaluate_formulas() {
    if (derived_) {
        derived_->finish();
    }
}

void LiveCounters::forget_silent_tasks() {
    evaluate_formulas();
    const std::uint64_t time = core::now();
    std::set<std::int32_t> gone;
    for (auto& [key, counter] : counters_) {
        const std::uint64_t allowed = allowed_silence(counter.provider);
        series_count_ -= std::erase_if(counter.series, [&](const auto& entry) {
            const std::int32_t task = entry.first.task;
            const bool is_silent = task != 0 && time - entry.second.heard >= allowed;
            if (is_silent && --series_by_task_.at(task) == 0) {
                series_by_task_.erase(task);
                gone.insert(task);
            }
            return is_silent;
        });
    }
    if (!gone.empty()) {
        derived().forget_tasks(gone);
    }
}

void LiveCounters::begin_interval() {
    for (auto& [key, counter] : counters_) {
        for (auto& [id, series] : counter.series) {
            series.recent_sum = 0;
            series.recent_count = 0;
        }
    }
}

} // namespace gharial::tools
