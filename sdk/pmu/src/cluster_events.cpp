#include "cluster_events.hpp"

#include <gharial/pmu/names.hpp>
#include <gharial/pmu/slots.hpp>
#include <gharial/pmu/terms.hpp>

#include <algorithm>
#include <set>

namespace gharial::pmu {
namespace {

std::vector<Event> sysfs_events(const Cluster& cluster) {
    std::vector<Event> events;
    for (const SysfsEvent& listed : cluster.pmu->events) {
        Event event{.name = upper(to_name(listed.name.substr(0, 80))), .scale = listed.scale, .unit = listed.unit};
        event.description = "The kernel's " + cluster.pmu->device.name + "/" + listed.name + "/";
        try {
            event.encoding = encode_terms(*cluster.pmu, parse_terms(listed.terms));
            if (!cluster.is_generic && event.encoding == Encoding{event.encoding.type, {event.encoding.config[0]}}) {
                event.code = event.encoding.config[0];
            }
        } catch (const Error& error) {
            event.lacking = error.what();
        }
        events.push_back(std::move(event));
    }
    return events;
}

/// Whether the driver would list the event if the hardware had it.
bool would_be_listed(const Cluster& cluster, std::uint64_t code) {
    const Interface& pmu = *cluster.pmu;
    if (cluster.is_generic) {
        return pmu.find_event("cpu-cycles") != nullptr;
    }
    // The PMUv3 driver filters the names that it knows by PMCEID. It hides SW_INCR and CHAIN.
    const std::string name = lower(pmu.device.name);
    if (pmu.events.empty() || !(name.starts_with("armv8") || name.starts_with("armv9")) || code == 0 || code == 0x1e) {
        return false;
    }
    // A driver with caps/slots is new enough to know the names up to Armv8.6.
    return code <= 0x26 || (pmu.caps.contains("slots") && (code <= 0x3f || (code >= 0x4000 && code <= 0x4006)));
}

bool is_same_event(const Event& listed, const Event& known) {
    return (listed.code && listed.code == known.code) || same_name(listed.name, known.name);
}

/// Names that the cluster's other counters have.
bool is_reserved(const std::string& name) {
    return is_slot(name) || name == "ccnt" || name.starts_with("metric_");
}

} // namespace

std::vector<Event> events_of(const Cluster& cluster, const CoreEntry& core) {
    std::vector<Event> listed = cluster.pmu ? sysfs_events(cluster) : std::vector<Event>();
    std::vector<Event> events;
    for (EventEntry& entry : core.events()) {
        Event event{std::move(entry.name), entry.type ? std::nullopt : entry.code, cluster.slot_base,
                    std::move(entry.title), std::move(entry.description)};
        event.encoding.type = entry.type.value_or(event.encoding.type);
        event.encoding.config[0] |= *entry.code;
        const auto is_this = [&](const Event& other) { return is_same_event(other, event); };
        if (std::erase_if(listed, is_this) == 0 && cluster.pmu && event.code && would_be_listed(cluster, *event.code)) {
            event.lacking = "this core does not implement " + event.name + " (" + to_hex(*event.code) +
                            "): it is not in " + cluster.pmu->device.folder() + "/events";
        }
        events.push_back(std::move(event));
    }
    for (Event& event : listed) {
        if (event.code && core.dictionary && core.dictionary->contains(*event.code)) {
            if (const EventEntry& entry = core.dictionary->at(*event.code); same_name(entry.name, event.name)) {
                event.title = entry.title;
                event.description = entry.description;
            }
        }
        events.push_back(std::move(event));
    }
    std::set<std::string> names;
    std::erase_if(events, [&](const Event& event) {
        const std::string name = lower(event.name);
        return is_reserved(name) || !names.insert(name).second;
    });
    return events;
}

} // namespace gharial::pmu
