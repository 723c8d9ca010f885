#pragma once

#include <gharial/pmu/clusters.hpp>
#include <gharial/pmu/tables.hpp>

namespace gharial::pmu {

/// The table's events, marked where sysfs shows them to be lacking, and then those that only sysfs has.
std::vector<Event> events_of(const Cluster& cluster, const CoreEntry& core);

/// Those whose events the cluster knows. `revision` is MIDR's variant << 4 | revision.
std::vector<Metric> metrics_of(const Cluster& cluster, const CoreEntry& core, std::optional<unsigned> revision);

} // namespace gharial::pmu
