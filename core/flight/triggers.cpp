#include "core/flight/triggers.hpp"

#include "core/base/clock.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"

#include <fnmatch.h>

#include <algorithm>

namespace gharial::core {

Triggers::Triggers(const FlightPlan& plan, const CaptureInfo& info) {
    for (const SpanTrigger& trigger : plan.span_triggers) {
        span_watches_.push_back({trigger.pattern, from_seconds(trigger.seconds)});
    }
    for (const Trigger& trigger : plan.triggers) {
        const auto counter = std::find_if(info.counters.begin(), info.counters.end(), [&](const CapturedCounter& one) {
            return equal_ignoring_case(one.name, trigger.counter);
        });
        if (counter == info.counters.end() || counter->key == 0) {
            throw Error(trigger.origin,
                        formatted("{} cannot be a trigger: {}", trigger.counter,
                                  counter == info.counters.end() ? "it is not recorded" : counter->reason));
        }
        const auto& places = info.providers[counter->provider].counters;
        const auto place = std::find(places.begin(), places.end(), counter - info.counters.begin());
        watches_.push_back(
            {trigger, counter->provider, static_cast<std::uint32_t>(place - places.begin()), counter->multiplier});
        watches_.back().trigger.counter = counter->name;
    }
}

std::optional<std::string> Triggers::check(std::int32_t source, std::span<const gharial_value> values) {
    std::optional<std::string> cause;
    for (Watch& watch : watches_) {
        for (const gharial_value& value : watch.source == source ? values : values.first(0)) {
            if (value.counter != watch.counter || value.type == GHARIAL_VALUE_MISSING) {
                continue;
            }
            const Trigger& trigger = watch.trigger;
            const double level =
                watch.multiplier *
                (value.type == GHARIAL_VALUE_REAL ? value.as.real : static_cast<double>(value.as.integer));
            // Tasks that ended beyond the limit would pile up. At worst a live one fires again.
            if (constexpr std::size_t most_series = 1 << 16; watch.beyond.size() > most_series) {
                watch.beyond.clear();
            }
            const auto series = std::tuple(value.instance, value.pid, value.tid);
            if (trigger.above ? level <= trigger.limit : level >= trigger.limit) {
                watch.beyond.erase(series);
            } else if (watch.beyond.insert(series).second) {
                cause = formatted("{} is {:.12g}, {} {:.12g}", trigger.counter, level,
                                  trigger.above ? "above" : "below", trigger.limit);
            }
        }
    }
    return cause;
}

std::optional<std::string> Triggers::check(const record::Span& span) {
    const std::uint64_t length = span.end - span.begin;
    std::optional<std::string> cause;
    for (SpanWatch& watch : span_watches_) {
        if (watch.has_matched && length <= watch.limit) {
            continue;
        }
        name_ = span.name;
        // A name such as `operator[]` matches itself.
        if (name_ == watch.pattern || ::fnmatch(watch.pattern.c_str(), name_.c_str(), 0) == 0) {
            watch.has_matched = true;
            if (length > watch.limit) {
                cause = formatted("span {} took {:.6g} ms, more than {:.6g} ms", printable(span.name),
                                  to_seconds(length) * 1000, to_seconds(watch.limit) * 1000);
            }
        }
    }
    return cause;
}

std::vector<std::string> Triggers::unmatched_patterns() const {
    std::vector<std::string> patterns;
    for (const SpanWatch& watch : span_watches_) {
        if (!watch.has_matched) {
            patterns.push_back(watch.pattern);
        }
    }
    return patterns;
}

} // namespace gharial::core
