#pragma once

// The machine's uncore PMUs, and the names of their counters.

#include "plugins/uncore/term_settings.hpp"

#include <gharial/pmu/tables.hpp>

namespace gharial::uncore {

struct NamedEvent {
    std::string counter;
    std::string title;
    pmu::SysfsEvent source;
    std::string description;
    std::optional<pmu::Encoding> encoding;
    std::string problem; ///< why it has no encoding

    /// What a slot takes for it, if a slot can.
    std::optional<std::uint64_t> code() const;
};

struct Unit {
    pmu::Interface pmu;
    std::string id; ///< starts its counters' names
    std::string label;
    std::vector<pmu::Term> terms; ///< from the option
    std::optional<int> counters;  ///< in hardware, besides any for cycles, if a table says
    std::optional<NamedEvent> cycles;
    std::vector<NamedEvent> events;

    int slots() const;

    /// Nothing if the counter is not this unit's. Throws pmu::Error if it cannot be counted.
    std::optional<pmu::Encoding> encode(std::string_view counter, std::optional<std::uint64_t> code) const;
};

/// No two counters of the result have one name.
std::vector<Unit> find_units(const Host& host, std::span<const pmu::Device> devices, const pmu::Tables& tables,
                             std::span<const TermSetting> settings, std::string_view smmu_models);

} // namespace gharial::uncore
