// Turns one file's elements into entries of Tables.

#include "element.hpp"
#include "formula.hpp"

#include <gharial/parse.hpp>
#include <gharial/pmu/names.hpp>
#include <gharial/pmu/tables.hpp>
#include <gharial/pmu/terms.hpp>

#include <set>

namespace gharial::pmu {
namespace {

constexpr std::uint64_t most_counters = 256;

[[noreturn]] void refuse_child(const Element& child, const Element& parent, const std::string& known) {
    child.refuse("<" + parent.name + "> takes " + known + ", not " + quote(child.name));
}

EventEntry read_event_entry(const Element& element, bool needs_code) {
    element.allow_only({"name", "code", "type", "title", "description"});
    if (needs_code) {
        element.required("code");
    }
    // Without a code it stands for an event of sysfs, whose name may have hyphens.
    return {.name = needs_code ? element.identifier("name") : to_name(element.required("name").substr(0, 80)),
            .code = element.code("code"),
            .type = element.number("type", UINT32_MAX),
            .title = element.text("title"),
            .description = element.text("description")};
}

std::string read_formula(const Element& element) {
    std::string formula = element.required("formula");
    try {
        rename_inputs(formula, [](std::string_view) { return std::nullopt; });
    } catch (const SyntaxError& error) {
        element.refuse(error.what());
    }
    return formula;
}

std::string read_groups(const Element& element) {
    std::string groups = lower(element.text("groups"));
    if (groups.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_,") != std::string::npos) {
        element.refuse_value("groups", "names with commas between, such as mpki,general");
    }
    return groups;
}

MetricEntry read_metric(const Element& element) {
    element.allow_only({"id", "title", "name", "formula", "units", "description", "groups"});
    const std::string id = element.identifier("id");
    return {id,
            element.text("title", "Metrics"),
            element.text("name", id),
            read_formula(element),
            element.text("units"),
            element.text("description"),
            read_groups(element)};
}

Definition read_definition(const Element& element) {
    element.allow_only({"name", "formula", "until"});
    Definition definition{element.identifier("name"), read_formula(element)};
    if (element.find("until")) {
        const std::string text = lower(element.text("until"));
        std::string_view rest = text;
        const std::string_view major = take_until(rest, 'p');
        const std::uint64_t variant = to_unsigned(major.starts_with('r') ? major.substr(1) : "").value_or(UINT64_MAX);
        const std::uint64_t revision = to_unsigned(rest).value_or(UINT64_MAX);
        if (variant > 15 || revision > 15) {
            element.refuse_value("until", "a revision such as r0p2");
        }
        definition.until = static_cast<unsigned>(variant << 4 | revision);
    }
    return definition;
}

/// Two events of one name would make two counters of one name.
class EventNames {
public:
    EventEntry read(const Element& element, bool needs_code) {
        EventEntry event = read_event_entry(element, needs_code);
        if (!names_.insert(lower(event.name)).second) {
            element.refuse("the event " + event.name + " is given twice; keep one");
        }
        return event;
    }

private:
    std::set<std::string> names_;
};

void add_dictionary(Tables& tables, const Element& element) {
    element.allow_only({"id"});
    auto& known = tables.dictionaries[lower(element.identifier("id"))];
    Dictionary dictionary = known ? *known : Dictionary();
    EventNames names;
    for (const Element& child : element.children) {
        if (child.name != "event") {
            refuse_child(child, element, "<event>");
        }
        EventEntry event = names.read(child, true);
        const std::uint64_t code = *event.code;
        dictionary[code] = std::move(event);
    }
    known = std::make_shared<const Dictionary>(std::move(dictionary));
}

CoreEntry inherit(const Tables& tables, const Element& element) {
    constexpr int longest_chain = 32;
    CoreEntry core{.id = element.identifier("id")};
    if (!element.find("extends")) {
        return core;
    }
    core.base = tables.core_by_id(element.text("extends"));
    if (!core.base) {
        element.refuse_value("extends", "the id of an earlier core, such as armv8");
    }
    int chain = 0;
    for (const CoreEntry* base = core.base.get(); base != nullptr; base = base->base.get()) {
        if (++chain > longest_chain) {
            element.refuse("cores extend one another deeper than the limit of 32");
        }
    }
    core.counters = core.base->counters;
    core.cycles = core.base->cycles;
    core.dictionary = core.base->dictionary;
    // Only a core that amends itself is the same hardware.
    if (same_name(core.id, core.base->id)) {
        core.id = core.base->id;
        core.name = core.base->name;
        core.cpuids = core.base->cpuids;
        core.slots = core.base->slots;
        core.spe = core.base->spe;
    }
    return core;
}

void read_codes(CoreEntry& core, const Tables& tables, const Element& element) {
    if (element.find("dictionary")) {
        const auto found = tables.dictionaries.find(lower(element.text("dictionary")));
        if (found == tables.dictionaries.end()) {
            element.refuse_value("dictionary", "the id of an earlier dictionary, such as arm");
        }
        core.dictionary = found->second;
    }
    core.common_codes = element.codes("events");
    core.unnamed_codes = element.codes("unnamed");
    core.dropped_codes = element.codes("without");
    for (const std::uint64_t code : core.common_codes) {
        if (!core.dictionary || !core.dictionary->contains(code)) {
            element.refuse("no dictionary of this core names the event " + to_hex(code) +
                           "; give it an <event>, or list it in unnamed=");
        }
    }
}

void add_core(Tables& tables, const Element& element) {
    element.allow_only({"id", "name", "cpuid", "extends", "counters", "cycles", "slots", "spe", "dictionary", "events",
                        "unnamed", "without"});
    CoreEntry core = inherit(tables, element);
    core.name = element.text("name", core.name);
    core.spe = read_spe_id(element, core.spe);
    core.counters = static_cast<int>(element.number("counters", most_counters).value_or(core.counters));
    core.slots = static_cast<int>(element.number("slots", 255).value_or(core.slots));
    core.cycles = element.code("cycles").value_or(core.cycles);
    for (const std::uint64_t cpuid : element.codes("cpuid")) {
        if (cpuid > 0xfffff) {
            element.refuse_value("cpuid", "the implementer and the part, such as 0x41d03");
        }
        core.cpuids.push_back(static_cast<std::uint32_t>(cpuid));
    }
    read_codes(core, tables, element);
    EventNames names;
    for (const Element& child : element.children) {
        if (child.name == "event") {
            core.own_events.push_back(names.read(child, true));
        } else if (child.name == "metric") {
            core.metrics.push_back(read_metric(child));
        } else if (child.name == "define") {
            core.definitions.push_back(read_definition(child));
        } else {
            refuse_child(child, element, "<event>, <metric> and <define>");
        }
    }
    tables.cores.push_back(std::make_shared<const CoreEntry>(std::move(core)));
}

void add_uncore(Tables& tables, const Element& element) {
    element.allow_only({"device", "identifier", "name", "counters", "cycles"});
    UncoreEntry uncore{element.required("device"), element.text("identifier", "*"), element.text("name"),
                       element.number("counters", most_counters), element.text("cycles")};
    try {
        parse_terms(uncore.cycles);
    } catch (const SyntaxError& error) {
        element.refuse(std::string("cycles: ") + error.what());
    }
    EventNames names;
    for (const Element& child : element.children) {
        if (child.name != "event") {
            refuse_child(child, element, "<event>");
        }
        uncore.events.push_back(names.read(child, child.find("code").has_value()));
    }
    tables.uncores.push_back(std::move(uncore));
}

void add_root(Tables& tables, const Element& root) {
    constexpr std::size_t most_elements = 4096;
    if (root.name != "tables") {
        root.refuse("the root must be <tables>, not " + quote(root.name) +
                    (root.name == "events" ? "; give events XML to -E"
                     : root.name == "pmus" ? "; give a pmus.xml to the option pmus_xml"
                                           : ""));
    }
    std::size_t elements = 0;
    for (const Element& element : root.children) {
        elements += 1 + element.children.size();
        if (elements > most_elements) {
            element.refuse("the file has more elements than the limit of 4096");
        }
        if (element.name == "dictionary") {
            add_dictionary(tables, element);
        } else if (element.name == "core") {
            add_core(tables, element);
        } else if (element.name == "uncore") {
            add_uncore(tables, element);
        } else {
            refuse_child(element, root, "<core>, <uncore> and <dictionary>");
        }
    }
}

} // namespace

void Tables::add(std::string_view bytes, const std::string& origin) {
    try {
        Tables extended = *this;
        add_root(extended, parse_table(bytes));
        *this = std::move(extended);
    } catch (const Mistake& mistake) {
        throw Error(origin + ":" + mistake.what());
    }
}

} // namespace gharial::pmu
