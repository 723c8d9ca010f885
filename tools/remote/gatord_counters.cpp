#include "tools/remote/gatord_counters.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/capture/counter_plan.hpp"
#include "core/events/clusters.hpp"
#include "core/input/words.hpp"
#include "tools/remote/gatord_session.hpp"

#include <gharial/parse.hpp>

namespace gharial::tools {
namespace {

using core::CounterInfo;
using core::formatted;
using core::XmlElement;

/// gatord's defaults hold only PMU events. These are the counters of our default set that it has too, but for perf's
/// software ones, which it reads only when they have a period.
constexpr std::string_view defaults_of_ours[] = {"Linux_meminfo_memused2", "Linux_net_rx", "Linux_net_tx",
                                                 "Linux_block_rq_rd", "Linux_block_rq_wr"};

bool is_slot_name(std::string_view name) {
    const std::size_t digits = name.find_last_not_of("0123456789") + 1;
    return digits < name.size() && name.substr(0, digits).ends_with("_cnt");
}

} // namespace

GatordCounters::GatordCounters(Client& client) {
    std::map<std::string, std::string> names;
    for (const XmlElement& item : parse_gatords_xml(client.request_xml("counters"), "counters.xml").children) {
        if (const std::string name = item.value("name"); item.name == "counter" && !name.empty()) {
            names.emplace(core::lower_case(name), name);
        } else if (item.name == "cluster") {
            clusters_.push_back(name);
        }
    }
    for (const auto& [lower, name] : names) {
        places_[lower] = counters_.size();
        counters_.push_back({.name = name, .provider = "gatord", .is_slot = is_slot_name(name)});
    }
    describe(parse_gatords_xml(client.request_xml("events"), "events.xml"));
    mark_defaults(parse_gatords_xml(client.request_xml("defaults"), "defaults.xml"));
}

CounterInfo* GatordCounters::find(std::string_view name) {
    const auto place = places_.find(core::lower_case(name));
    return place != places_.end() ? &counters_[place->second] : nullptr;
}

void GatordCounters::describe(const XmlElement& events) {
    for (const XmlElement& category : events.children) {
        for (const XmlElement& event : category.children) {
            if (CounterInfo* counter = event.name == "event" ? find(event.value("counter")) : nullptr) {
                counter->title = event.value("title");
                counter->label = event.value("name");
                counter->description = event.value("description");
                counter->units = event.value("units");
                counter->value_class = event.find("class").value_or("delta");
                counter->is_slot = false;
            }
        }
    }
}

void GatordCounters::mark_defaults(const XmlElement& defaults) {
    for (const XmlElement& entry : defaults.children) {
        if (CounterInfo* counter = find(entry.value("counter"))) {
            counter->event_code = to_unsigned(entry.value("event"), 16);
            counter->is_default = !counter->is_slot || counter->event_code;
        }
    }
    for (const std::string_view name : defaults_of_ours) {
        if (CounterInfo* counter = find(name)) {
            counter->is_default = true;
        }
    }
}

void GatordCounters::choose(const core::CounterChoice& choice, Choices& chosen, core::Console& console) const {
    const bool is_glob = choice.pattern.find_first_of("*?[") != std::string::npos;
    bool has_match = false;
    for (const CounterInfo& counter : counters_) {
        if ((is_glob && counter.is_slot) || !core::counter_matches(choice.pattern, counter.name)) {
            continue;
        }
        if (counter.is_slot && !choice.event_code) {
            throw core::Error(choice.origin,
                              formatted("{0} is a slot, which needs an event: write {0}:CODE", counter.name));
        }
        if (!counter.is_slot && choice.event_code && !choice.may_be_absent) {
            throw core::Error(choice.origin, formatted("{} is not a slot, so it takes no event code", counter.name));
        }
        core::CounterChoice& entry = chosen.try_emplace(counter.name, choice).first->second;
        if (counter.is_slot && entry.event_code != choice.event_code) {
            throw core::Error(choice.origin, formatted("the slot {} is given two events", counter.name));
        }
        entry.sample_period = choice.sample_period != 0 ? choice.sample_period : entry.sample_period;
        has_match = true;
    }
    if (has_match) {
        return;
    }
    if (choice.may_be_absent) {
        return console.warn(
            formatted("{}: {} is not recorded: this gatord has no such counter", choice.origin.text(), choice.pattern));
    }
    std::vector<std::string> names;
    names.reserve(counters_.size());
    for (const CounterInfo& counter : counters_) {
        names.push_back(counter.name);
    }
    const auto guess = core::nearest(choice.pattern, names);
    throw core::Error(
        choice.origin,
        formatted("this gatord has no counter {}{}", core::in_quotes(choice.pattern),
                  guess ? formatted("; the nearest is '{}', and `gharial list --remote` shows them all", *guess) : ""));
}

std::string GatordCounters::configuration_xml(const core::Session& session, core::Console& console) const {
    Choices chosen;
    for (core::CounterChoice choice : session.counters.value_or(std::vector<core::CounterChoice>())) {
        for (std::string& name : core::for_each_cluster(choice.pattern, clusters_)) {
            choice.pattern = std::move(name);
            choose(choice, chosen, console);
        }
    }
    for (const CounterInfo& counter : counters_) {
        if (!session.counters && counter.is_default) {
            chosen[counter.name].event_code = counter.event_code;
        }
    }
    XmlElement root{.name = "configurations", .attributes = {{"revision", "3"}}};
    for (const auto& [name, choice] : chosen) {
        XmlElement entry{.name = "configuration", .attributes = {{"counter", name}}};
        if (choice.event_code) {
            entry.set("event", formatted("{:#x}", *choice.event_code));
        }
        if (choice.sample_period != 0) {
            entry.set("count", std::to_string(choice.sample_period));
        }
        root.children.push_back(std::move(entry));
    }
    return core::write_xml(root);
}

} // namespace gharial::tools
