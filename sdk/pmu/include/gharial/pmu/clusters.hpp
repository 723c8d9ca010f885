#pragma once

// The machine's CPUs, grouped by the PMU and the kind of core.

#include <gharial/pmu/device.hpp>
#include <gharial/pmu/encoding.hpp>
#include <gharial/pmu/tables.hpp>

#include <span>

namespace gharial::pmu {

struct Event {
    std::string name;                  ///< the mnemonic; its counter is `<cluster>_<name>`
    std::optional<std::uint64_t> code; ///< what a slot takes for it, if a slot can
    Encoding encoding;
    std::string title;
    std::string description;
    std::string scale;
    std::string unit;
    std::string lacking; ///< why this PMU cannot count it; empty if it can
};

struct Metric {
    std::string id; ///< its counter is `<cluster>_metric_<id>`
    std::string title;
    std::string name;
    std::string formula; ///< over whole counter names
    std::string units;
    std::string description;
    std::string groups;
};

struct Cluster {
    std::string id;        ///< starts its counters' names: "ARMv8_Cortex_A53", "Other", "Perf_Hardware". Unique.
    std::string core;      ///< "Cortex-A53"; empty if the core is not known
    std::vector<int> cpus; ///< offline ones too; never empty
    /// Nothing if sysfs shows no PMU for these CPUs. Old kernels may count all the same, so try an event.
    std::optional<Interface> pmu;
    int counters = 0; ///< besides the cycle counter, as the tables have it

    std::string spe_id;        ///< what gatord's configurations call `spe`; empty without it
    std::optional<Device> spe; ///< the SPE PMU that serves these CPUs

    Encoding cycles;
    Encoding slot_base;      ///< a slot's code is added to its config
    bool is_generic = false; ///< slots take PERF_COUNT_HW_ numbers, not the hardware's codes
    std::vector<Event> events;
    std::vector<Metric> metrics;
};

/// In order of their first CPU. Every CPU is in exactly one.
std::vector<Cluster> find_clusters(const Host& host, std::span<const Device> devices, const UsersTables& tables = {});

} // namespace gharial::pmu
