#include "plugins/uncore/checks.hpp"

#include "plugins/uncore/hardware_counter.hpp"
#include "plugins/uncore/refusals.hpp"

#include <algorithm>

namespace gharial::uncore {
namespace {

/// Nothing if one of the unit's events opens, or it has none to try.
std::optional<Refusal> try_events(const Host& host, const Unit& unit) {
    const pmu::Device& device = unit.pmu.device;
    if (device.cpumask->empty()) {
        return Refusal{"its cpumask names no CPU", "bring one of this PMU's CPUs online"};
    }
    std::optional<Refusal> refusal;
    for (const NamedEvent& event : unit.events) {
        if (event.encoding) {
            const int error = HardwareCounter(host, *event.encoding, device.cpumask->front()).error();
            if (error == 0) {
                return std::nullopt;
            }
            refusal =
                refusal ? refusal : explain_error(host, device.name, *event.encoding, device.cpumask->front(), error);
        }
    }
    return refusal;
}

void check_unit(const Host& host, const Unit& unit) {
    const std::string name = "uncore PMU " + unit.pmu.device.name;
    const auto is_unusable = [](const NamedEvent& event) { return !event.encoding; };
    const auto unusable = std::find_if(unit.events.begin(), unit.events.end(), is_unusable);
    const std::string all = std::to_string(unit.events.size());
    if (const auto refusal = try_events(host, unit)) {
        host.check_failed(name, refusal->finding, refusal->fix);
    } else if (unit.events.empty()) {
        host.check_limited(name, "sysfs names no event of it",
                           "give codes from its manual, as -C " + unit.id + "_cnt0:CODE, or name them in a table");
    } else if (unusable != unit.events.end()) {
        const auto count = std::count_if(unusable, unit.events.end(), is_unusable);
        host.check_limited(name, std::to_string(count) + " of its " + all + " events cannot be recorded as they are",
                           "for " + unusable->source.name + ", " + unusable->problem);
    } else {
        host.check_passed(name, "it opens, and has " + all + (unit.events.size() == 1 ? " event" : " events"));
    }
}

} // namespace

void check_units(const Host& host, std::span<const Unit> units) {
    if (units.empty()) {
        return host.check_passed("uncore PMUs", "there is none to try");
    }
    if (const auto refusal = try_system_wide(host)) {
        return host.check_failed("uncore access", refusal->finding, refusal->fix);
    }
    for (const Unit& unit : units) {
        check_unit(host, unit);
    }
}

} // namespace gharial::uncore
