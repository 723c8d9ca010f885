#pragma once

#include "core/host/registry.hpp"

namespace gharial::core {

struct PlannedCounter {
    const CounterInfo* info = nullptr;
    const Provider* provider = nullptr; ///< null only if it is refused
    std::optional<std::uint64_t> event_code;
    std::uint64_t sample_period = 0;
    std::string refusal; ///< why it is not recorded; empty if it is
    bool is_by_default = false;

    bool is_derived() const { return !info->formula.empty(); }
};

/// The counters that a session asks for, with the inputs of derived ones and those that triggers watch. One that
/// this machine cannot supply is refused with a warning; a name that nothing knows throws Error.
std::vector<PlannedCounter> plan_counters(const Registry& registry, const Session& session, Notes& notes);

/// Whether a name or a glob, in any letter case, chooses a counter.
bool counter_matches(const std::string& pattern, const std::string& name);

} // namespace gharial::core
