#include "tools/diff/figure_changes.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace gharial::tools {
namespace {

using Figure = std::optional<double>;

/// `figure` is asked for each side that has the item, and `otherwise` stands for one that lacks it.
template <typename Item, typename Getter>
Change change_of(std::string_view measure, std::string units, const Both<const Item*>& items, Getter figure,
                 Figure otherwise = std::nullopt) {
    Change change{.measure = measure, .units = std::move(units)};
    for (std::size_t side = 0; side < items.size(); ++side) {
        const Figure value = items[side] != nullptr ? Figure(figure(*items[side])) : otherwise;
        change.values[side] = value && std::isfinite(*value) ? value : std::nullopt;
    }
    return change;
}

Change summed(Change change) {
    change.adds_up = true;
    return change;
}

Change rate_of(const Change& sum, const Both<StackProfile>& profiles) {
    Change rate{.measure = "rate", .units = sum.units + "/s"};
    for (std::size_t side = 0; side < profiles.size(); ++side) {
        const Figure value = sum.values[side];
        const double seconds = seconds_of(profiles[side].report);
        rate.values[side] = value && seconds > 0 ? Figure(*value / seconds) : std::nullopt;
    }
    return rate;
}

// An incident with no values did not happen. Any other counter with none was not read.
bool has_figures(const CounterFigures& counter) {
    return counter.series.values != 0 || (counter.label.value_class == "incident" && counter.gaps == 0);
}

std::vector<Change> counter_changes(const Both<const CounterFigures*>& sides, const CounterLabel& label,
                                    const Both<StackProfile>& profiles) {
    const auto in_units = [&](std::string_view measure, auto figure) {
        return change_of(measure, label.units, sides,
                         [&](const CounterFigures& of) { return figure(of) * of.label.multiplier; });
    };
    const auto extreme = [&](std::string_view measure, bool highest) {
        return in_units(measure, [highest](const CounterFigures& of) {
            return as_real(highest == (of.label.multiplier > 0) ? of.series.max : of.series.min);
        });
    };
    const auto sum = [](const CounterFigures& of) { return as_real(of.series.sum); };
    const auto mean = [](const CounterFigures& of) { return of.series.overall.value_or(of.series.mean()); };
    if (!label.is_increase()) {
        return {in_units("mean", mean), extreme("min", false), extreme("max", true)};
    }
    // The size of one increase depends on how often it was polled, so it is not compared.
    const Change total = summed(in_units("total", sum));
    return {total, rate_of(total, profiles)};
}

std::vector<Change> span_changes(const Both<const SpanFigures*>& sides, const Both<StackProfile>& profiles) {
    const auto count = [](const SpanFigures& of) { return static_cast<double>(of.durations.values); };
    const auto sum = [](const SpanFigures& of) { return as_real(of.durations.sum); };
    const auto percentile = [&](std::string_view measure, std::int64_t Percentiles::*field) {
        return change_of(measure, "ns", sides,
                         [&](const SpanFigures& of) { return static_cast<double>(of.percentiles.*field); });
    };
    const Change counts = summed(change_of("count", "", sides, count, 0));
    return {counts,
            rate_of(counts, profiles),
            summed(change_of("total", "ns", sides, sum, 0)),
            change_of("mean", "ns", sides, [](const SpanFigures& of) { return of.durations.mean(); }),
            percentile("p50", &Percentiles::p50),
            percentile("p90", &Percentiles::p90),
            percentile("p95", &Percentiles::p95),
            percentile("p99", &Percentiles::p99),
            change_of("max", "ns", sides, [](const SpanFigures& of) { return as_real(of.durations.max); })};
}

} // namespace

std::vector<Compared> compare_counters(const Both<StackProfile>& profiles, std::vector<std::string>& warnings) {
    std::map<std::string, Both<const CounterFigures*>> by_name;
    for (std::size_t side = 0; side < profiles.size(); ++side) {
        std::vector<std::string> with_gaps;
        for (const CounterFigures& counter : profiles[side].report.counters) {
            if (has_figures(counter)) {
                by_name[counter.label.name][side] = &counter;
            }
            if (counter.gaps != 0 && counter.label.is_increase()) {
                with_gaps.push_back(counter.label.name);
            }
        }
        if (!with_gaps.empty()) {
            warnings.push_back(core::formatted("{}: these counters have gaps, so their totals and rates may be low: {}",
                                               side_names[side], core::join(with_gaps, ", ")));
        }
    }
    std::vector<Compared> counters;
    for (auto& [name, sides] : by_name) {
        const CounterFigures& known = sides[0] != nullptr ? *sides[0] : *sides[1];
        if (const CounterFigures* b = sides[1]; b != nullptr && (b->label.units != known.label.units ||
                                                                 b->label.is_increase() != known.label.is_increase())) {
            warnings.push_back(core::formatted("{} is not compared: it has other units or another class in B", name));
            sides[1] = nullptr;
        }
        counters.push_back({.name = name,
                            .provider = known.provider,
                            .label = name,
                            .changes = counter_changes(sides, known.label, profiles)});
    }
    return counters;
}

std::vector<Compared> compare_spans(const Both<StackProfile>& profiles, Basis basis) {
    std::map<std::tuple<std::string, std::string, std::string>, Both<const SpanFigures*>> by_name;
    for (std::size_t side = 0; side < profiles.size(); ++side) {
        for (const SpanFigures& span : profiles[side].report.spans) {
            // Two queues of one name are matched in their order.
            std::string queue = span.queue;
            for (int copy = 2; by_name[{queue, span.name, span.provider}][side] != nullptr; ++copy) {
                queue = core::formatted("{} #{}", span.queue, copy);
            }
            by_name[{queue, span.name, span.provider}][side] = &span;
        }
    }
    std::vector<Compared> spans;
    for (const auto& [key, sides] : by_name) {
        const auto& [queue, name, provider] = key;
        spans.push_back({name, queue, provider, core::formatted("{}/{}", queue, name), span_changes(sides, profiles)});
    }
    const auto size = [&](const Compared& span) {
        const Change& total = *span.find("total");
        return std::abs((basis == Basis::time ? total : rate_of(total, profiles)).difference().value_or(0));
    };
    std::stable_sort(spans.begin(), spans.end(),
                     [&](const Compared& a, const Compared& b) { return size(a) > size(b); });
    return spans;
}

} // namespace gharial::tools
