#include "tools/diff/verdict.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/input/words.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cmath>

namespace gharial::tools {
namespace {

using Subject = Threshold::Subject;

/// Names such as "[libc.so.6]" and "operator[]" match as they are written.
bool glob_takes(const std::string& glob, const std::string& name) {
    return glob == name || ::fnmatch(glob.c_str(), name.c_str(), 0) == 0;
}

std::vector<const Compared*> items_of(Subject subject, const Comparison& comparison) {
    std::vector<const Compared*> items;
    const auto add_all = [&](const auto& list) {
        for (const Compared& item : list) {
            items.push_back(&item);
        }
    };
    switch (subject) {
    case Subject::capture: items.push_back(&comparison.capture); break;
    case Subject::function: add_all(comparison.functions); break;
    case Subject::counter: add_all(comparison.counters); break;
    case Subject::span: add_all(comparison.spans); break;
    }
    return items;
}

bool is_named_by(const Threshold& threshold, const Compared& item) {
    return threshold.subject == Subject::capture || glob_takes(threshold.glob, item.name) ||
           (threshold.subject == Subject::span && glob_takes(threshold.glob, item.place + "/" + item.name));
}

std::optional<double> factor_of_prefix(std::string_view prefix) {
    constexpr std::pair<std::string_view, double> prefixes[] = {
        {"", 1},    {"n", 1e-9}, {"u", 1e-6},    {"µ", 1e-6},    {"m", 1e-3},    {"k", 1e3},    {"M", 1e6},
        {"G", 1e9}, {"T", 1e12}, {"Ki", 0x1p10}, {"Mi", 0x1p20}, {"Gi", 0x1p30}, {"Ti", 0x1p40}};
    for (const auto& [name, factor] : prefixes) {
        if (name == prefix) {
            return factor;
        }
    }
    return std::nullopt;
}

/// What turns a limit's number into a measure's units; nothing if they do not suit each other.
std::optional<double> factor_between(std::string_view written, std::string_view units) {
    if (units == share_units || (units == "%" && written == "pp")) {
        return written == "pp" ? std::optional(units == "%" ? 1 : 0.01) : std::nullopt;
    }
    if (units.ends_with("/s")) {
        units.remove_suffix(2);
        written.remove_suffix(written.ends_with("/s") ? 2 : 0);
    }
    // A bare number of nanoseconds is more likely a slip than a wish.
    if (units == "ns") {
        const auto factor =
            written.ends_with('s') ? factor_of_prefix(written.substr(0, written.size() - 1)) : std::nullopt;
        return factor ? std::optional(*factor * 1e9) : std::nullopt;
    }
    written.remove_suffix(written.ends_with(units) ? units.size() : 0);
    return factor_of_prefix(written);
}

/// The largest difference that passes; nothing if a limit's units do not suit.
std::optional<double> allowance(const Threshold& threshold, const Change& change) {
    double largest = 0;
    for (const Threshold::Limit& limit : threshold.limits) {
        const std::optional<double> factor = limit.units == "%" ? std::abs(change.values[0].value_or(0)) / 100
                                                                : factor_between(limit.units, change.units);
        if (!factor) {
            return std::nullopt;
        }
        largest = std::max(largest, limit.size * *factor);
    }
    return largest;
}

std::string why_units_differ(const Change& change) {
    if (change.units == share_units) {
        return "a share's limit is in % or in pp, for percentage points";
    }
    if (change.units.starts_with("ns")) {
        return "its limit is in % or in a time such as 5ms";
    }
    return change.units.empty() ? "it has no units" : "its units are " + change.units;
}

std::string why_not_measured(const Compared& item, const Threshold& threshold) {
    std::vector<std::string> measures;
    measures.reserve(item.changes.size());
    for (const Change& change : item.changes) {
        measures.emplace_back(change.measure);
    }
    return core::formatted("it has no {}, only {}", threshold.measure, core::join(measures, ", "));
}

void judge_item(const Threshold& threshold, const Compared& item, Verdict& verdict) {
    const Change* change = item.find(threshold.measure);
    if (change == nullptr) {
        verdict.skipped.push_back({item.label, why_not_measured(item, threshold)});
        return;
    }
    const std::optional<double> difference = change->difference();
    if (!difference) {
        const char* lacking = change->values[0] ? "B" : change->values[1] ? "A" : "A or B";
        verdict.skipped.push_back({item.label, core::formatted("it has no {} in {}", threshold.measure, lacking)});
        return;
    }
    const std::optional<double> allowed = allowance(threshold, *change);
    if (!allowed) {
        verdict.skipped.push_back({item.label, why_units_differ(*change)});
        return;
    }
    // A change of just the limit passes, however it was rounded.
    const double rounding = std::abs(change->values[0].value_or(0)) * 1e-12;
    if ((*difference > 0 ? threshold.on_rise : threshold.on_fall) && std::abs(*difference) > *allowed + rounding) {
        (change->is_noise() ? verdict.within_noise : verdict.crossed).push_back({&item, change});
    } else {
        verdict.within_limit.push_back({&item, change});
    }
}

std::string why_nothing_matches(const Threshold& threshold, const std::vector<const Compared*>& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const Compared* item : items) {
        names.push_back(item->name);
    }
    const std::optional<std::string> nearest = core::nearest(threshold.glob, names);
    return core::formatted("no {} in either capture matches {}{}", name_of(threshold.subject),
                           core::in_quotes(threshold.glob),
                           nearest ? "; the nearest is " + core::in_quotes(*nearest) : "");
}

/// Why the figures cannot settle a threshold; empty if they can.
std::string doubt_about(const Threshold& threshold, const Comparison& comparison, const Verdict& verdict) {
    for (const MergedBinary& binary : comparison.match.merged) {
        const auto is_named = [&](const std::string& name) { return glob_takes(threshold.glob, name); };
        const auto hidden = std::find_if(binary.functions.begin(), binary.functions.end(), is_named);
        if (threshold.subject == Subject::function && hidden != binary.functions.end() && !is_named(binary.name)) {
            return core::formatted("{} is in {}, for which {} lacks symbols", core::in_quotes(*hidden), binary.name,
                                   side_names[binary.nameless_side]);
        }
    }
    const std::vector<const Compared*> items = items_of(threshold.subject, comparison);
    if (verdict.compared() == 0) {
        return verdict.skipped.empty()
                   ? why_nothing_matches(threshold, items)
                   : core::formatted("{}: {}", verdict.skipped.front().name, verdict.skipped.front().reason);
    }
    const bool adds_up = std::any_of(items.begin(), items.end(), [&](const Compared* item) {
        const Change* change = item->find(threshold.measure);
        return change != nullptr && change->adds_up;
    });
    for (std::size_t side = 0; side < side_names.size(); ++side) {
        if (adds_up && comparison.profiles[side].report.damage) {
            return core::formatted("{} is incomplete, so its sums are low", side_names[side]);
        }
    }
    return {};
}

} // namespace

Verdict judge(const Threshold& threshold, const Comparison& comparison) {
    Verdict verdict{.threshold = threshold.text};
    for (const Compared* item : items_of(threshold.subject, comparison)) {
        if (is_named_by(threshold, *item)) {
            judge_item(threshold, *item, verdict);
        }
    }
    verdict.reason = doubt_about(threshold, comparison, verdict);
    if (!verdict.reason.empty()) {
        verdict.result = Verdict::Result::unchecked;
    } else if (!verdict.crossed.empty()) {
        verdict.result = Verdict::Result::crossed;
    }
    return verdict;
}

std::string_view name_of(Verdict::Result result) {
    constexpr std::array<std::string_view, 3> names{"passed", "crossed", "unchecked"};
    return names[static_cast<std::size_t>(result)];
}

} // namespace gharial::tools
