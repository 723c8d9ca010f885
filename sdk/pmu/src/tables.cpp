#include <gharial/pmu/names.hpp>
#include <gharial/pmu/tables.hpp>

#include <fnmatch.h>

#include <algorithm>

namespace gharial::pmu {
namespace {

using EventsByCode = std::map<std::pair<std::optional<std::uint32_t>, std::uint64_t>, EventEntry>;

void gather_events(const CoreEntry& core, EventsByCode& events) {
    if (core.base) {
        gather_events(*core.base, events);
    }
    for (const std::uint64_t code : core.dropped_codes) {
        events.erase({std::nullopt, code});
    }
    for (const std::uint64_t code : core.common_codes) {
        events[{std::nullopt, code}] = core.dictionary->at(code);
    }
    for (const std::uint64_t code : core.unnamed_codes) {
        events[{std::nullopt, code}] = {.name = "IMPDEF_" + upper(to_hex(code).substr(2)),
                                        .code = code,
                                        .description = "Event " + to_hex(code) + " of the core's manual"};
    }
    for (const EventEntry& event : core.own_events) {
        std::erase_if(events, [&](const auto& known) { return same_name(known.second.name, event.name); });
        events[{event.type, *event.code}] = event;
    }
}

/// Kernels spell one PMU as "ARMv7 Cortex-A9" or "armv7_cortex_a9", and disagree with gatord on what is armv9.
std::string without_architecture(std::string_view name) {
    const std::string plain = lower(to_name(name));
    const std::size_t end = plain.find('_');
    return plain.starts_with("armv") && end != std::string::npos ? plain.substr(end + 1) : plain;
}

template <typename Test>
std::shared_ptr<const CoreEntry> last_core(const Tables& tables, Test test) {
    const auto found =
        std::find_if(tables.cores.rbegin(), tables.cores.rend(), [&](const auto& core) { return test(*core); });
    return found != tables.cores.rend() ? *found : nullptr;
}

} // namespace

std::vector<EventEntry> CoreEntry::events() const {
    EventsByCode by_code;
    gather_events(*this, by_code);
    std::vector<EventEntry> all;
    all.reserve(by_code.size());
    for (auto& entry : by_code) {
        all.push_back(std::move(entry.second));
    }
    return all;
}

std::shared_ptr<const CoreEntry> Tables::core_by_id(std::string_view id) const {
    return last_core(*this, [id](const CoreEntry& core) { return same_name(core.id, id); });
}

const CoreEntry* Tables::core_by_cpuid(std::uint32_t cpuid) const {
    const auto has_cpuid = [cpuid](const CoreEntry& core) {
        return std::find(core.cpuids.begin(), core.cpuids.end(), cpuid) != core.cpuids.end();
    };
    return last_core(*this, has_cpuid).get();
}

const CoreEntry* Tables::core_by_device(std::string_view device) const {
    const std::string wanted = without_architecture(device);
    const auto is_wanted = [&](const CoreEntry& core) {
        return !core.name.empty() && without_architecture(core.id) == wanted;
    };
    return last_core(*this, is_wanted).get();
}

UncoreEntry Tables::uncore_for(const std::string& device, const std::string& identifier) const {
    UncoreEntry merged;
    for (const UncoreEntry& entry : uncores) {
        if (::fnmatch(entry.device.c_str(), device.c_str(), FNM_CASEFOLD) != 0 ||
            ::fnmatch(entry.identifier.c_str(), identifier.c_str(), FNM_CASEFOLD) != 0) {
            continue;
        }
        merged.name = entry.name.empty() ? merged.name : entry.name;
        merged.cycles = entry.cycles.empty() ? merged.cycles : entry.cycles;
        merged.lacks_cycles = entry.cycles.empty() && (merged.lacks_cycles || entry.lacks_cycles);
        merged.counters = entry.counters ? entry.counters : merged.counters;
        for (const EventEntry& event : entry.events) {
            std::erase_if(merged.events, [&](const EventEntry& known) { return same_name(known.name, event.name); });
            merged.events.push_back(event);
        }
    }
    return merged;
}

} // namespace gharial::pmu
