#include "tools/report/counter_tally.hpp"

#include "core/base/format.hpp"

#include <utility>

namespace gharial::tools {

CounterTally::CounterTally(const Capture& capture)
    : index_(capture.index()), sampled_(capture, *this),
      derived_(capture.manifest(), [this](const ValuePlace& place, std::optional<double> value) {
          count(place, value ? std::optional<Number>(*value) : std::nullopt);
      }) {
    for (const auto& [key, label] : capture.manifest().counters) {
        counters_[key].label = label;
    }
}

void CounterTally::count(const ValuePlace& place, const std::optional<Number>& value) {
    const auto found = counters_.find(place.key);
    if (found == counters_.end()) {
        ++undeclared_values_;
        return;
    }
    CounterFigures& counter = found->second;
    counter.trend.add(place.time, value ? std::optional(as_real(*value) * counter.label.multiplier) : std::nullopt);
    if (!value) {
        ++counter.gaps;
        return;
    }
    counter.first = counter.series.values == 0 ? place.time : std::min(counter.first, place.time);
    counter.last = counter.series.values == 0 ? place.time : std::max(counter.last, place.time);
    counter.series.add(*value);
    counter.instances[place.instance].series.add(*value);
    if (place.task != 0) {
        counter.tasks[place.task].series.add(*value);
    }
}

void CounterTally::on_value(const ValuePlace& place, const Number& value) {
    count(place, value);
    derived_.add(place, as_real(value));
}

void CounterTally::on_gap(const ValuePlace& place) {
    count(place, std::nullopt);
    derived_.add(place, std::nullopt);
}

std::int32_t CounterTally::declare(CounterLabel label, std::string provider) {
    // A capture's own keys are never negative.
    const std::int32_t key = std::min(counters_.empty() ? 0 : counters_.begin()->first, 0) - 1;
    counters_[key] = {.label = std::move(label), .provider = std::move(provider)};
    return key;
}

void CounterTally::on_instance(const InstanceRecord& instance) {
    instance_names_[{instance.provider, instance.key, instance.instance}] = instance.name;
}

void CounterTally::on_estimated(std::int32_t key) {
    if (const auto found = counters_.find(key); found != counters_.end()) {
        found->second.estimated = true;
    }
}

std::string CounterTally::instance_name(std::int32_t provider, std::int32_t key, std::int32_t instance) const {
    for (const std::int32_t scope : {key, 0}) {
        const auto found = instance_names_.find({provider, scope, instance});
        if (found != instance_names_.end() && !found->second.empty()) {
            return found->second;
        }
    }
    return std::to_string(instance);
}

void CounterTally::add_overall_values() {
    using Scope = DerivedCounters::Scope;
    for (const auto& [key, by_scope] : derived_.overall()) {
        CounterFigures& counter = counters_.at(key);
        for (const auto& [scope, value] : by_scope) {
            auto& parts = scope.kind == Scope::task ? counter.tasks : counter.instances;
            if (scope.kind == Scope::everything) {
                counter.series.overall = value;
            } else if (const auto part = parts.find(scope.id); part != parts.end()) {
                part->second.series.overall = value;
            }
        }
    }
}

void CounterTally::finish(const SessionTally& session, const Processes& processes, Report& report) {
    derived_.finish();
    add_overall_values();
    for (auto& [key, counter] : counters_) {
        const auto granted = index_.granted().find(key);
        const auto grant = granted != index_.granted().end() ? granted->second : CaptureIndex::Granted{};
        counter.provider = key < 0 ? counter.provider : session.provider_name(grant.provider);
        counter.key = key;
        counter.multiplexed = grant.multiplexed;
        std::set<std::string> names;
        for (auto& [number, instance] : counter.instances) {
            instance.name = instance_name(grant.provider, key, number);
            while (!names.insert(instance.name).second) {
                instance.name += core::formatted(" #{}", number);
            }
        }
        for (auto& [id, task] : counter.tasks) {
            task.name = processes.task_name(id);
        }
        report.counters.push_back(std::move(counter));
    }
    std::sort(report.counters.begin(), report.counters.end(),
              [](const CounterFigures& a, const CounterFigures& b) { return a.label.name < b.label.name; });

    report.warnings.insert(report.warnings.end(), derived_.warnings().begin(), derived_.warnings().end());
    if (undeclared_values_ != 0) {
        report.warnings.push_back(
            core::formatted("{} values are left out: the capture does not declare their counters", undeclared_values_));
    }
}

} // namespace gharial::tools
