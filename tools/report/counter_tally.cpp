#include "tools/report/counter_tally.hpp"

#include "core/base/format.hpp"

#include <utility>

namespace gharial::tools {

CounterTally::CounterTally(const TallyContext& context, FrequencyTally& frequencies)
    : context_(context), frequencies_(frequencies), sampled_(context.capture, *this),
      derived_(
          context.capture.manifest(),
          [this](const ValuePlace& place, std::optional<double> value) {
              count(place, value ? std::optional<Number>(*value) : std::nullopt);
          },
          [this](const ValuePlace& place) {
              return context_.selection.has_value(place, counters_.at(place.key).label);
          }) {
    const SourceNames& names = context.capture.names();
    for (const auto& [key, label] : context.capture.manifest().counters) {
        const auto& grants = context.capture.index().granted();
        const auto grant = grants.contains(key) ? grants.at(key) : CaptureIndex::Granted{};
        const std::string provider(names.provider(grant.provider));
        counters_[key] = {.key = key, .label = label, .provider = provider, .multiplexed = grant.multiplexed};
        context.ids.catalog()->counters[key] = {label, provider, names.instances_of(grant.provider, key)};
        if (label.is_cpu_frequency()) {
            frequency_keys_.insert(key);
        }
    }
}

void CounterTally::count(const ValuePlace& place, const std::optional<Number>& value) {
    const auto found = counters_.find(place.key);
    if (found == counters_.end()) {
        ++undeclared_values_;
        return;
    }
    CounterFigures& counter = found->second;
    if (frequency_keys_.contains(place.key)) {
        frequencies_.add(place, counter.label, value);
    }
    if (!context_.selection.has_value(place, counter.label)) {
        return;
    }
    if (context_.wanted.values) {
        value ? context_.observer.on_value(place, *value) : context_.observer.on_gap(place);
    }
    counter.trend.add(std::max<Time>(place.time, 0) - context_.selection.start(),
                      value ? std::optional(as_real(*value) * counter.label.multiplier) : std::nullopt);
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
    context_.ids.catalog()->counters[key] = {label, provider};
    counters_[key] = {.key = key, .label = std::move(label), .provider = std::move(provider)};
    return key;
}

void CounterTally::on_estimated(std::int32_t key) {
    if (const auto found = counters_.find(key); found != counters_.end()) {
        found->second.estimated = true;
    }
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

void CounterTally::finish(Report& report) {
    derived_.finish();
    add_overall_values();
    for (auto& [key, counter] : counters_) {
        std::set<std::string> names;
        for (auto& [number, instance] : counter.instances) {
            instance.name = context_.ids.catalog()->instance_name(key, number);
            while (!names.insert(instance.name).second) {
                instance.name += core::formatted(" #{}", number);
            }
        }
        for (auto& [id, task] : counter.tasks) {
            task.name = context_.processes.task_name(id);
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
