#include "core/events/clashes.hpp"

#include "core/base/text.hpp"
#include "core/events/elements.hpp"

#include <gharial/parse.hpp>

#include <algorithm>
#include <set>
#include <utility>

namespace gharial::core {
namespace {

using NameSet = std::set<std::string>; ///< in lower case

NameSet counter_names_in(const std::vector<EventsDocument>& documents) {
    NameSet names;
    for (const EventsDocument& document : documents) {
        const auto take = [&](const XmlElement& element) {
            if (element.name == "event") {
                names.insert(key_of(element, "counter"));
            } else if (element.name == "counter_set" && names.size() <= most_counters) { // the merge refuses more
                for (const CounterInfo& slot : read_counter_set(element, {document.source, element.line})) {
                    names.insert(lower_case(slot.name));
                }
            }
        };
        for (const XmlElement& top : document.root.children) {
            take(top);
            std::for_each(top.children.begin(), top.children.end(), take);
        }
    }
    return names;
}

/// Empty unless it is a slot.
std::string set_holding(const CounterInfo& counter) {
    return counter.is_slot ? key_of({.attributes = counter.attributes}, "name") : std::string();
}

struct Dropped {
    NameSet counters;
    NameSet sets;
};

/// Slots go by whole sets, and a formula must not be fed another provider's counter of its input's name.
Dropped find_dropped(const MergedEvents& events, const NameSet& wanted, const std::vector<std::string>& yielding) {
    Dropped dropped;
    const auto is_dropped = [&](const std::string& name) { return dropped.counters.contains(lower_case(name)); };
    for (bool has_grown = true; std::exchange(has_grown, false);) {
        for (const CounterInfo& counter : events.counters) {
            if (std::find(yielding.begin(), yielding.end(), counter.provider) == yielding.end()) {
                continue;
            }
            const std::string key = lower_case(counter.name);
            const std::string set = set_holding(counter);
            if (wanted.contains(key) || dropped.sets.contains(set) ||
                std::any_of(counter.inputs.begin(), counter.inputs.end(), is_dropped)) {
                has_grown = dropped.counters.insert(key).second || has_grown;
                if (!set.empty()) {
                    dropped.sets.insert(set);
                }
            }
        }
    }
    return dropped;
}

void drop_elements(XmlElement& root, const Dropped& dropped) {
    const auto is_dropped = [&](const XmlElement& element) {
        return (element.name == "event" && dropped.counters.contains(key_of(element, "counter"))) ||
               (element.name == "counter_set" && dropped.sets.contains(key_of(element, "name")));
    };
    std::erase_if(root.children, is_dropped);
    for (XmlElement& category : root.children) {
        std::erase_if(category.children, is_dropped);
        if (dropped.sets.contains(key_of(category, "counter_set"))) {
            std::erase_if(category.attributes, [](const auto& attribute) { return attribute.first == "counter_set"; });
            std::erase_if(category.children,
                          [](const XmlElement& child) { return child.name == "event" && !child.find("counter"); });
        }
    }
}

} // namespace

std::vector<CounterInfo> drop_clashing_counters(MergedEvents& events, const std::vector<EventsDocument>& documents,
                                                const std::vector<std::string>& yielding) {
    const Dropped dropped = yielding.empty() ? Dropped() : find_dropped(events, counter_names_in(documents), yielding);
    std::vector<CounterInfo> gone;
    if (dropped.counters.empty()) {
        return gone;
    }
    drop_elements(events.root, dropped);
    events.counter_index.clear();
    for (CounterInfo& counter : std::exchange(events.counters, {})) {
        if (std::string key = lower_case(counter.name); dropped.counters.contains(key)) {
            gone.push_back(std::move(counter));
        } else {
            events.counter_index.emplace(std::move(key), events.counters.size());
            events.counters.push_back(std::move(counter));
        }
    }
    return gone;
}

} // namespace gharial::core
