#include "plugins/uncore/units.hpp"

#include "plugins/uncore/smmu_model.hpp"

#include <gharial/pmu/names.hpp>

#include <algorithm>
#include <set>

namespace gharial::uncore {
namespace {

std::string slot_name(const Unit& unit, int slot) {
    return unit.id + "_cnt" + std::to_string(slot);
}

/// The option's terms come first, so that they fill parameters and cannot change what the event is.
NamedEvent make_event(const Unit& unit, std::string counter, pmu::SysfsEvent source, std::string_view terms_text) {
    NamedEvent event{.counter = std::move(counter), .source = std::move(source)};
    event.description = unit.pmu.device.name + "/" + event.source.terms + "/";
    try {
        std::vector<pmu::Term> terms = unit.terms;
        for (pmu::Term& term : pmu::parse_terms(terms_text)) {
            const auto is_set = [&](const pmu::Term& given) { return given.name == term.name; };
            if (term.value || std::none_of(unit.terms.begin(), unit.terms.end(), is_set)) {
                terms.push_back(std::move(term));
            }
        }
        event.encoding = pmu::encode_terms(unit.pmu, terms);
    } catch (const pmu::OpenParameters& error) {
        event.problem = error.what() + ("; give them in uncore's option `terms`, as " + unit.pmu.device.name +
                                        "/NAME=N/, or define a counter with -E");
    } catch (const pmu::Error& error) {
        event.problem = error.what();
    }
    return event;
}

class UnitMaker {
public:
    Unit make(pmu::Interface interface, const pmu::UncoreEntry& entry, std::vector<pmu::Term> terms) {
        Unit unit{.pmu = std::move(interface), .terms = std::move(terms), .counters = entry.counters};
        const std::string& device = unit.pmu.device.name;
        unit.label = entry.name.empty() ? device : entry.name + " (" + device + ")";
        reserve_id(unit);
        if (const std::string cycles = entry.cycles.empty() ? "cycles" : entry.cycles;
            !entry.lacks_cycles && (!entry.cycles.empty() || unit.pmu.find_event(cycles) != nullptr)) {
            unit.cycles = make_event(unit, unit.id + "_ccnt", {"Cycles", cycles}, cycles);
            unit.cycles->title = "Cycles";
        }
        std::map<std::string, const pmu::EventEntry*> described;
        for (const pmu::EventEntry& known : entry.events) {
            described[pmu::lower(known.name)] = &known;
        }
        for (const pmu::SysfsEvent& source : unit.pmu.events) {
            const auto known = described.extract(pmu::lower(pmu::to_name(source.name)));
            add_event(unit, source, known ? known.mapped() : nullptr);
        }
        for (const auto& [name, known] : described) {
            if (known->code) {
                const char* word = unit.pmu.formats.contains("event") ? "event=" : "config=";
                add_event(unit, {known->name, word + pmu::to_hex(*known->code)}, known);
            }
        }
        return unit;
    }

private:
    static std::string shortened(const std::string& name) { return pmu::to_name(name.substr(0, 100)); }

    /// "a-b" and "a_b" are different files.
    std::string unique(const std::string& wanted) {
        std::string name = wanted;
        for (int number = 2; !names_.insert(pmu::lower(name)).second; ++number) {
            name = wanted + "_" + std::to_string(number);
        }
        return name;
    }

    void reserve_id(Unit& unit) {
        const std::string wanted = shortened(unit.pmu.device.name);
        unit.id = wanted;
        for (int number = 2; !names_.insert(pmu::lower(unit.id + "_ccnt")).second; ++number) {
            unit.id = wanted + "_" + std::to_string(number);
        }
        for (int slot = 0; slot < unit.slots(); ++slot) {
            names_.insert(pmu::lower(slot_name(unit, slot)));
        }
    }

    void add_event(Unit& unit, const pmu::SysfsEvent& source, const pmu::EventEntry* known) {
        NamedEvent event = make_event(unit, unique(unit.id + "_" + shortened(source.name)), source, source.terms);
        if (known != nullptr) {
            event.title = known->title;
            event.description = known->description.empty() ? event.description : known->description;
        }
        unit.events.push_back(std::move(event));
    }

    std::set<std::string> names_;
};

pmu::Encoding encoding_of(const NamedEvent& event) {
    if (!event.encoding) {
        throw pmu::Error(event.problem);
    }
    return *event.encoding;
}

/// A code is a whole config, so the option's terms are laid over it.
pmu::Encoding encode_slot(const Unit& unit, std::uint64_t code) {
    std::vector<pmu::Term> terms{{"config", code}};
    terms.insert(terms.end(), unit.terms.begin(), unit.terms.end());
    std::uint64_t known_bits = 0;
    for (const auto& format : unit.pmu.formats) {
        known_bits |= format.second.word == 0 ? format.second.mask : 0;
    }
    // Drivers drop the bits that they do not know, and would count another event.
    if (known_bits != 0 && (code & ~known_bits) != 0) {
        throw pmu::Error("the code " + pmu::to_hex(code) + " has bits outside " + pmu::to_hex(known_bits) +
                         ", which are those that " + unit.pmu.device.name + " takes");
    }
    return pmu::encode_terms(unit.pmu, terms);
}

} // namespace

std::optional<std::uint64_t> NamedEvent::code() const {
    if (!encoding || *encoding != pmu::Encoding{encoding->type, {encoding->config[0]}}) {
        return std::nullopt;
    }
    return encoding->config[0];
}

int Unit::slots() const {
    constexpr int usual_slots = 8;
    return counters.value_or(usual_slots);
}

std::optional<pmu::Encoding> Unit::encode(std::string_view counter, std::optional<std::uint64_t> code) const {
    if (!pmu::same_name(counter.substr(0, id.size()), id)) {
        return std::nullopt;
    }
    if (cycles && pmu::same_name(cycles->counter, counter)) {
        return encoding_of(*cycles);
    }
    for (int slot = 0; slot < slots(); ++slot) {
        if (code && pmu::same_name(slot_name(*this, slot), counter)) {
            return encode_slot(*this, *code);
        }
    }
    for (const NamedEvent& event : events) {
        if (pmu::same_name(event.counter, counter)) {
            // Only a -E file gives it a code.
            return code ? encode_slot(*this, *code) : encoding_of(event);
        }
    }
    return std::nullopt;
}

std::vector<Unit> find_units(const Host& host, std::span<const pmu::Device> devices, const pmu::Tables& tables,
                             std::span<const TermSetting> settings, std::string_view smmu_models) {
    UnitMaker maker;
    std::vector<Unit> units;
    for (const pmu::Device& device : devices) {
        if (device.is_uncore()) {
            pmu::Interface interface = pmu::read_interface(host, device);
            const pmu::UncoreEntry entry =
                tables.uncore_for(device.name, identifier_of(interface, tables, smmu_models));
            units.push_back(maker.make(std::move(interface), entry, terms_for(device, settings)));
        }
    }
    return units;
}

} // namespace gharial::uncore
