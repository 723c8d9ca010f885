#include "tools/diff/sample_scale.hpp"

#include <algorithm>
#include <cmath>

namespace gharial::tools {

double seconds_of(const Report& report) {
    return static_cast<double>(report.chosen_duration()) / 1e9;
}

SampleScale::SampleScale(const Both<StackProfile>& profiles) {
    const bool same_events = profiles[0].report.sampled_events == profiles[1].report.sampled_events;
    Both<bool> timed{};
    for (std::size_t side = 0; side < sides_.size(); ++side) {
        const Report& report = profiles[side].report;
        // With no samples, a capture has no period of its own. Any gives 0.
        const StackProfile& known = profiles[report.samples == 0 && same_events ? 1 - side : side];
        sides_[side] = {.was_sampled = !report.sampled_events.empty(),
                        .samples = static_cast<double>(report.samples),
                        .period = known.period,
                        .seconds = seconds_of(report)};
        timed[side] = known.is_timed;
    }
    if (timed[0] && timed[1]) {
        units_ = "ns";
    } else if (same_events && sides_[0].period > 0 && sides_[1].period > 0) {
        units_ = "events";
    }
}

std::optional<double> SampleScale::worth(Basis basis, std::size_t side) const {
    const Side& of = sides_[side];
    if (basis == Basis::share) {
        return of.samples > 0 ? std::optional(1 / of.samples) : std::nullopt;
    }
    if (!of.was_sampled || !has_common_units() || (basis == Basis::rate && of.seconds <= 0)) {
        return std::nullopt;
    }
    return basis == Basis::rate ? of.period / of.seconds : of.period;
}

// Each chance to take a sample either finds the code running or does not, so a count is binomial. A timer has a chance
// at each tick of the capture's length, even where it finds nothing.
double SampleScale::variance(Basis basis, const Both<double>& samples) const {
    const double both = samples[0] + samples[1];
    if (basis == Basis::share) {
        return both * (1 - both / (sides_[0].samples + sides_[1].samples));
    }
    if (!is_timed()) {
        return both;
    }
    double sum = 0;
    for (std::size_t side = 0; side < sides_.size(); ++side) {
        const double chances = std::max({sides_[side].samples, sides_[side].seconds * 1e9 / sides_[side].period, 1.0});
        sum += samples[side] * (1 - samples[side] / chances);
    }
    return sum;
}

Change SampleScale::change(std::string_view measure, Basis basis, Both<std::uint64_t> samples) const {
    constexpr double deviations = 4; // at 3, one of a few hundred unchanged functions would fail a rule with *
    const Both<double> counts{static_cast<double>(samples[0]), static_cast<double>(samples[1])};
    const std::optional<double> a = worth(basis, 0);
    const std::optional<double> b = worth(basis, 1);
    Change result{.measure = measure, .units = units_, .adds_up = basis == Basis::time};
    if (basis == Basis::share) {
        result.units = share_units;
    } else if (basis == Basis::rate && has_common_units()) {
        result.units += "/s";
    }
    result.values = {a ? std::optional(*a * counts[0]) : std::nullopt,
                     b ? std::optional(*b * counts[1]) : std::nullopt};
    if (a && b) {
        // One more sample of each keeps small counts from passing for a change.
        result.noise = deviations * std::sqrt(*a * *b * std::max(variance(basis, counts), 0.0)) + *a + *b;
    }
    return result;
}

} // namespace gharial::tools
