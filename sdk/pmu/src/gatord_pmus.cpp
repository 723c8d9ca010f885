// Turns gatord's pmus.xml into entries of Tables. As there, unknown attributes mean nothing.

#include "element.hpp"

#include <gharial/parse.hpp>
#include <gharial/pmu/encoding.hpp>
#include <gharial/pmu/names.hpp>
#include <gharial/pmu/tables.hpp>

#include <algorithm>

namespace gharial::pmu {
namespace {

int counters_in(const Element& element) {
    element.required("pmnc_counters");
    return static_cast<int>(element.number("pmnc_counters", 256).value_or(0));
}

std::vector<std::uint32_t> cpuids_in(const Element& pmu) {
    std::vector<std::uint32_t> cpuids;
    const auto add = [&](const Element& element, const char* attribute) {
        const auto cpuid = to_unsigned(element.required(attribute), 0);
        if (!cpuid || *cpuid > 0xfffff) {
            element.refuse_value(attribute, "the implementer and the part, such as 0x41d03");
        }
        cpuids.push_back(static_cast<std::uint32_t>(*cpuid));
    };
    if (pmu.find("cpuid") || pmu.children.empty()) {
        add(pmu, "cpuid");
    }
    for (const Element& child : pmu.children) {
        if (child.name != "cpuid") {
            child.refuse("<pmu> takes <cpuid>, not " + quote(child.name));
        }
        add(child, "id");
    }
    return cpuids;
}

/// "%d" stands for digits, and "%s" for anything.
std::string device_glob(std::string_view id) {
    std::string glob;
    for (; !id.empty(); id.remove_prefix(1)) {
        if (id.starts_with("%d") || id.starts_with("%s")) {
            id.remove_prefix(1);
            glob += id.front() == 'd' ? "[0-9]*" : "*";
        } else {
            glob += is_name_character(id.front()) ? std::string{id.front()} : std::string{'\\', id.front()};
        }
    }
    return glob;
}

/// The glob of the IIDR in an id such as "SMMUv3_TBU_484_43b". Without one, a text that no device shows.
std::string identifier_glob(const std::string& id) {
    const auto is_hex = [](std::string_view text, std::size_t size) {
        return text.size() == size && to_unsigned(text, 16).has_value();
    };
    std::string name = to_name(id);
    std::string_view previous;
    for (std::string_view rest = name; !rest.empty();) {
        const std::string_view word = take_until(rest, '_');
        if (is_hex(word, 8)) {
            return "0x" + std::string(word);
        }
        if (is_hex(previous, 3) && is_hex(word, 3)) {
            return "0x" + std::string(previous) + "??" + std::string(word);
        }
        previous = word;
    }
    return name;
}

/// Later entries win, so the file's go before those that are there, and its first after its others.
class PmusReader {
public:
    PmusReader(Tables& tables, const std::string& origin) : tables_(tables), origin_(origin) {}

    std::vector<std::string> read(const Element& root) && {
        if (root.name != "pmus") {
            root.refuse("the root must be <pmus>, not " + quote(root.name));
        }
        if (root.required("version") != "2") {
            root.refuse_value("version", "2");
        }
        if (root.children.size() > 4096) {
            root.refuse("the file has more elements than the limit of 4096");
        }
        for (const Element& element : root.children) {
            if (element.name == "pmu") {
                add_pmu(element);
            } else if (element.name == "uncore_pmu") {
                add_uncore_pmu(element);
            } else if (element.name == "smmuv3") {
                add_smmu(element);
            } else {
                warn(element, quote(element.name) + " is left out: <pmus> takes <pmu>, <uncore_pmu> and <smmuv3>");
            }
        }
        return std::move(warnings_);
    }

private:
    void warn(const Element& element, const std::string& text) {
        warnings_.push_back(origin_ + ":" + std::to_string(element.line) + ": " + text);
    }

    std::shared_ptr<const CoreEntry> base_of(const Element& element) {
        const std::string id = element.text("id");
        const std::string set = element.text("counter_set", id);
        if (auto known = tables_.core_by_id(set)) {
            return known;
        }
        if (!same_name(set, id)) {
            warn(element, "no core is called " + quote(set) + ", so " + id + " has the architecture's events");
        }
        const std::string profile = element.text("profile");
        return tables_.core_by_id(profile.starts_with('6') || profile.starts_with('7') ? "armv7_common"
                                                                                       : "armv8_common");
    }

    void add_pmu(const Element& element) {
        CoreEntry core{.id = element.identifier("id"),
                       .name = element.required("core_name"),
                       .cpuids = cpuids_in(element),
                       .counters = counters_in(element),
                       .spe = read_spe_id(element),
                       .base = base_of(element)};
        if (core.base) {
            core.cycles = core.base->cycles;
            core.slots = core.base->slots;
            core.dictionary = core.base->dictionary;
        }
        for (const std::uint32_t cpuid : core.cpuids) {
            if (const CoreEntry* known = tables_.core_by_cpuid(cpuid); known != nullptr && known->id != core.id) {
                warn(element,
                     "the cpuid " + to_hex(cpuid) + " stays " + known->id + "; only PMU tables can replace a core");
            }
        }
        tables_.cores.insert(tables_.cores.begin(), std::make_shared<const CoreEntry>(std::move(core)));
    }

    void add_uncore_pmu(const Element& element) {
        UncoreEntry uncore{device_glob(element.required("id")), "*", element.required("core_name"),
                           counters_in(element)};
        const std::string set = to_name(element.text("counter_set", uncore.name));
        for (const UncoreEntry& known : tables_.uncores) {
            if (same_name(to_name(known.name), set) || same_name(known.device, set)) {
                uncore.cycles = known.cycles;
                uncore.events = known.events;
            }
        }
        const std::string answer = lower(element.text("has_cycles_counter", "yes"));
        uncore.lacks_cycles = answer == "no" || answer == "false" || answer == "0" || answer == "off";
        if (uncore.lacks_cycles) {
            uncore.cycles.clear();
        }
        tables_.uncores.insert(tables_.uncores.begin(), std::move(uncore));
    }

    void add_smmu(const Element& element) {
        const std::string id = upper(element.required("id"));
        const std::string part = id.find("TCU") != std::string::npos ? "TCU" : "TBU";
        if (id.find(part) == std::string::npos) {
            element.refuse_value("id", "a name with TBU or TCU in it");
        }
        std::string name = element.required("core_name");
        name += upper(name).find(part) == std::string::npos ? " " + part : "";
        // After the entry for every SMMU, and before those for known models.
        const auto is_model = [](const UncoreEntry& known) {
            return known.device == smmu_devices && known.identifier != "*";
        };
        tables_.uncores.insert(std::find_if(tables_.uncores.begin(), tables_.uncores.end(), is_model),
                               {smmu_devices, identifier_glob(lower(id)), name, counters_in(element)});
    }

    Tables& tables_;
    const std::string& origin_;
    std::vector<std::string> warnings_;
};

} // namespace

std::vector<std::string> Tables::add_gatord_pmus(std::string_view bytes, const std::string& origin) {
    try {
        Tables extended = *this;
        std::vector<std::string> warnings = PmusReader(extended, origin).read(parse_table(bytes));
        *this = std::move(extended);
        return warnings;
    } catch (const Mistake& mistake) {
        throw Error(origin + ":" + mistake.what());
    }
}

} // namespace gharial::pmu
