#include "core/flight/triggers.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"

#include <algorithm>

namespace gharial::core {

Triggers::Triggers(const std::vector<Trigger>& triggers, const CaptureInfo& info) {
    for (const Trigger& trigger : triggers) {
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
                (value.type == GHARIAL_VALUE_FLOAT ? value.as.real : static_cast<double>(value.as.integer));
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

} // namespace gharial::core
