#include "tools/diff/comparison.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "tools/diff/figure_changes.hpp"
#include "tools/diff/function_changes.hpp"

#include <algorithm>
#include <cmath>

namespace gharial::tools {
namespace {

/// Its length was not the work's. gatord's captures do not say how they ended.
bool is_an_excerpt(const Report& report) {
    const bool ended_with_work = !report.end || report.end->kind == apc::EndKind::target_ended;
    return !ended_with_work || report.dump || report.damage;
}

Basis suitable_basis(const Comparison& comparison, std::optional<Basis> wanted) {
    if (!comparison.scale.has_common_units()) {
        return Basis::share;
    }
    const bool any_excerpt =
        is_an_excerpt(comparison.profiles[0].report) || is_an_excerpt(comparison.profiles[1].report);
    return wanted.value_or(any_excerpt ? Basis::rate : Basis::time);
}

Compared compare_wholes(const Comparison& comparison) {
    const Report& a = comparison.profiles[0].report;
    const Report& b = comparison.profiles[1].report;
    return {.name = "capture",
            .label = "capture",
            .changes = {{"duration",
                         "ns",
                         {static_cast<double>(a.chosen_duration()), static_cast<double>(b.chosen_duration())},
                         true},
                        comparison.scale.change("time", Basis::time, {a.samples, b.samples}),
                        comparison.scale.change("rate", Basis::rate, {a.samples, b.samples})}};
}

void warn_about_samples(Comparison& comparison) {
    Both<std::string> events;
    for (std::size_t side = 0; side < events.size(); ++side) {
        const Report& report = comparison.profiles[side].report;
        events[side] = core::join(report.sampled_events, " and ");
        if (report.samples == 0 && comparison.profiles[1 - side].report.samples != 0) {
            comparison.warnings.push_back(core::formatted("{} has no samples", side_names[side]));
        }
        if (report.lost != 0) {
            comparison.warnings.push_back(
                core::formatted("{} lost {} records, so its figures may be low", side_names[side], report.lost));
        }
    }
    if (!comparison.scale.has_common_units() && comparison.profiles[0].report.samples != 0 &&
        comparison.profiles[1].report.samples != 0) {
        comparison.warnings.push_back(
            events[0] == events[1]
                ? "the samples do not say their periods, so only functions' shares are compared"
                : core::formatted("A sampled {} and B sampled {}, so only functions' shares are compared", events[0],
                                  events[1]));
    }
    for (const MergedBinary& binary : comparison.match.merged) {
        const std::size_t side = binary.nameless_side;
        comparison.warnings.push_back(core::formatted(
            "{} counts as one function in both captures, because {} lacks its symbols; give that build with {}",
            binary.name, side_names[side],
            binary.name == "[kernel]" ? "--vmlinux"
            : side == 0               ? "--debug-dir or --sysroot-a"
                                      : "--debug-dir or --sysroot-b"));
    }
}

void pass_on_warnings(Comparison& comparison) {
    for (std::size_t side = 0; side < side_names.size(); ++side) {
        const std::vector<std::string>& others = comparison.profiles[1 - side].report.warnings;
        for (const std::string& warning : comparison.profiles[side].report.warnings) {
            const bool in_both = std::find(others.begin(), others.end(), warning) != others.end();
            if (!in_both || side == 0) {
                comparison.warnings.push_back(
                    core::formatted("{}: {}", in_both ? "A and B" : side_names[side], warning));
            }
        }
    }
}

} // namespace

const Change* Compared::find(std::string_view measure) const {
    const auto found =
        std::find_if(changes.begin(), changes.end(), [&](const Change& change) { return change.measure == measure; });
    return found != changes.end() ? &*found : nullptr;
}

bool by_change(const Change& left, const Change& right) {
    const auto rank = [](const Change& of) {
        return std::pair(!of.is_noise(), std::abs(of.values[1].value_or(0) - of.values[0].value_or(0)));
    };
    return rank(left) > rank(right);
}

Comparison compare(Both<std::string> paths, Both<StackProfile> profiles, std::optional<Basis> basis) {
    const SampleScale scale(profiles);
    Comparison comparison{.paths = std::move(paths), .profiles = std::move(profiles), .scale = scale};
    comparison.match = match_functions(comparison.profiles);
    comparison.basis = suitable_basis(comparison, basis);
    warn_about_samples(comparison);
    comparison.capture = compare_wholes(comparison);
    comparison.functions = compare_functions(comparison);
    comparison.counters = compare_counters(comparison.profiles, comparison.warnings);
    comparison.spans = compare_spans(comparison.profiles, comparison.basis);
    pass_on_warnings(comparison);
    return comparison;
}

} // namespace gharial::tools
