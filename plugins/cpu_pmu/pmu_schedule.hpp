#pragma once

// Shares one cluster's few hardware counters among the events that were asked of it.

#include "plugins/cpu_pmu/plan.hpp"

namespace gharial::cpu {

/// Tries the events as one group on a CPU that the first of them runs on. Returns 0 or an errno value.
int try_together(const Circumstances& given, const std::vector<const PlannedEvent*>& events);

/// Returns the events in groups. Those that do not all fit are marked as multiplexed in `request`, or refused and left
/// out if they may not be: samplers never may, and the others unless `no_multiplexing` gives a reason.
std::vector<PlannedEvent> schedule_pmu(const Circumstances& given, Request& request, const pmu::Cluster& cluster,
                                       std::vector<PlannedEvent> events, const std::string& no_multiplexing);

/// Whether an entry of the `groups` option means this counter: its whole name, or what follows its cluster's.
bool is_named(std::string_view entry, std::string_view counter, const pmu::Cluster& cluster);

} // namespace gharial::cpu
