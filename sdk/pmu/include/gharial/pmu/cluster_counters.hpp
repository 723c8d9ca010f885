#pragma once

// A cluster's counters: `<id>_ccnt`, the slots `<id>_cnt<n>`, `<id>_<MNEMONIC>` and `<id>_metric_<metric>`.

#include <gharial/pmu/clusters.hpp>

namespace gharial::pmu {

/// For Host::add_events. It describes lacking events too, so that their reasons can be given: withdraw those.
std::string events_xml(const Cluster& cluster);

struct Withdrawal {
    std::string counter;
    std::string reason;
};

/// For Host::withdraw. The host itself withdraws the metrics that need them.
std::vector<Withdrawal> lacking_counters(const Cluster& cluster);

/// Every counter of events_xml but the metrics, for withdrawing them all where the PMU does not work.
std::vector<std::string> counter_names(const Cluster& cluster);

/// Nothing if the counter is not this cluster's. `code` is the request's event code, which only a slot needs.
/// Throws Error if the PMU cannot count it.
std::optional<Encoding> encode_counter(const Cluster& cluster, std::string_view counter,
                                       std::optional<std::uint64_t> code);

} // namespace gharial::pmu
