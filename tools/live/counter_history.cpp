#include "tools/live/counter_history.hpp"

#include "core/base/clock.hpp"
#include "core/base/format.hpp"

#include <cmath>

namespace gharial::tools {
namespace {

void extend(History& history, double value) {
    if (history.size() == CounterHistory::length) {
        history.erase(history.begin());
    }
    history.push_back(value);
}

/// The seconds that its recent increases cover. By the clock, an interval would hold nine polls and then eleven.
double covered_seconds(const LiveCounter& counter, Time before, double by_clock) {
    std::int64_t steadiness = 0;
    for (const auto& [id, series] : counter.series) {
        steadiness += series.steadiness;
    }
    const bool is_polled = steadiness > 0 || (steadiness == 0 && counter.latest > before);
    return is_polled ? static_cast<double>(counter.latest - before) / core::second : by_clock;
}

double interval_value(const LiveCounter& counter, const LiveSeries& series, double seconds, const History& earlier) {
    const double multiplier = counter.label.multiplier;
    if (!counter.is_increase()) {
        return multiplier * (series.recent_count != 0 ? series.recent_sum / static_cast<double>(series.recent_count)
                                                      : series.latest);
    }
    // It may be polled more slowly than it is shown.
    return seconds > 0 ? multiplier * series.recent_sum / seconds : earlier.empty() ? NAN : earlier.back();
}

std::string part_name(const LiveCapture& live, const LiveCounter& counter, SeriesId id, const std::string& instance) {
    std::string name = counter.label.per_cpu ? "cpu " + instance : instance;
    if (id.task != 0) {
        name += core::formatted("{}{} {}", name.empty() ? "" : ", ", id.task, live.names().name_of(id.task));
    }
    return name;
}

} // namespace

CounterRow CounterHistory::advance_one(const LiveCapture& live, std::int32_t key, double seconds, Past& past) {
    const LiveCounter& counter = live.counters().all().at(key);
    const auto instances = live.counters().instance_names(key);
    const double covered = covered_seconds(counter, std::exchange(past.covered, counter.latest), seconds);
    CounterRow row{.name = counter.label.name, .units = counter.label.units, .is_rate = counter.is_increase()};
    row.is_mean = !row.is_rate && row.units != "B";
    std::erase_if(past.parts, [&](const auto& part) { return !counter.series.contains(part.first); });
    double sum = 0;
    std::size_t count = 0;
    for (const auto& [id, series] : counter.series) {
        History& history = past.parts[id];
        const bool is_current = live.counters().is_current(counter, id, series);
        extend(history, is_current ? interval_value(counter, series, covered, history) : NAN);
        if (!std::isnan(history.back())) {
            sum += history.back();
            ++count;
        }
        if (std::string name = part_name(live, counter, id, instances.at(id.instance)); !name.empty()) {
            row.parts.push_back({std::move(name), history});
        }
        // What processes hold adds up, but their ratios do not.
        row.is_mean = row.is_mean && (id.task == 0 || !counter.label.formula.empty());
    }
    extend(past.whole, count == 0 ? NAN : row.is_mean ? sum / static_cast<double>(count) : sum);
    row.history = past.whole;
    return row;
}

std::vector<CounterRow> CounterHistory::advance(const LiveCapture& live, double seconds) {
    std::vector<CounterRow> rows;
    for (const auto& [key, counter] : live.counters().all()) {
        rows.push_back(advance_one(live, key, seconds, counters_[key]));
    }
    return rows;
}

} // namespace gharial::tools
