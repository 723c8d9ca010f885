#include "plugins/uncore/description.hpp"

#include <gharial/pmu/names.hpp>
#include <gharial/pmu/slots.hpp>

namespace gharial::uncore {
namespace {

void write_event(EventsXml& xml, const Unit& unit, const NamedEvent& event, std::string_view counter,
                 std::optional<std::uint64_t> code) {
    xml.add_event({{"counter", counter},
                   {"event", code ? pmu::to_hex(*code) : ""},
                   {"title", event.title.empty() ? unit.label : unit.label + ": " + event.title},
                   {"name", event.source.name},
                   {"class", event.source.is_level ? "absolute" : "delta"},
                   {"units", event.source.unit},
                   {"multiplier", event.source.scale},
                   {"description", event.description}});
}

void withdraw_if_unusable(const Host& host, const NamedEvent& event) {
    if (!event.encoding) {
        host.withdraw(event.counter, event.problem);
    }
}

} // namespace

void describe_unit(const Host& host, const Unit& unit) {
    EventsXml xml;
    xml.begin_category(unit.label, {{"counter_set", unit.id + "_cnt"}});
    if (unit.cycles) {
        write_event(xml, unit, *unit.cycles, unit.cycles->counter, unit.cycles->code());
    }
    for (const NamedEvent& event : unit.events) {
        if (const auto code = event.code()) {
            write_event(xml, unit, event, "", code);
        }
    }
    xml.begin_category(unit.label + ": Events");
    for (const NamedEvent& event : unit.events) {
        write_event(xml, unit, event, event.counter, std::nullopt);
    }
    host.add_events(unit.pmu.device.folder(), pmu::with_counter_set(xml, unit.id, unit.slots()));

    if (unit.cycles) {
        withdraw_if_unusable(host, *unit.cycles);
    }
    for (const NamedEvent& event : unit.events) {
        withdraw_if_unusable(host, event);
    }
}

} // namespace gharial::uncore
