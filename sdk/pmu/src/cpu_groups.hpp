#pragma once

// Which CPUs belong together, and what they are.

#include <gharial/pmu/device.hpp>
#include <gharial/pmu/tables.hpp>
#include <gharial/topology.hpp>

#include <span>

namespace gharial::pmu {

struct CpuGroup {
    std::vector<int> cpus;
    const Device* device = nullptr;
    const CoreEntry* core = nullptr;  ///< what the hardware is, if that is known
    const CoreEntry* named = nullptr; ///< what the kernel's driver takes it for, if its name says
};

bool is_arm(const Topology& topology, std::span<const Device> devices);

/// In order of their first CPU.
std::vector<CpuGroup> group_cpus(const Topology& topology, std::span<const Device> devices, const Tables& tables);

} // namespace gharial::pmu
