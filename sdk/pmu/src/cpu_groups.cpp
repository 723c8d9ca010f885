#include "cpu_groups.hpp"

#include <gharial/pmu/names.hpp>

#include <linux/perf_event.h>

#include <algorithm>
#include <set>

namespace gharial::pmu {
namespace {

bool has_arm_name(const Device& device) {
    return lower(device.name).starts_with("armv");
}

/// Before Linux 4.9 no PMU has `cpus`: then one named after the core serves it, or else a general one.
const Device* device_of(const Cpu& cpu, const CoreEntry* core, std::span<const Device> devices, const Tables& tables) {
    std::vector<const Device*> unplaced;
    for (const Device& device : devices) {
        if (device.cpus && std::find(device.cpus->begin(), device.cpus->end(), cpu.number) != device.cpus->end()) {
            return &device;
        }
        if (!device.cpus && !device.cpumask &&
            (device.name == "cpu" || has_arm_name(device) || device.type == PERF_TYPE_RAW)) {
            unplaced.push_back(&device);
        }
    }
    const Device* general = nullptr;
    for (const Device* device : unplaced) {
        const CoreEntry* named = tables.core_by_device(device->name);
        if (named != nullptr && named == core) {
            return device;
        }
        if (general == nullptr && (named == nullptr || unplaced.size() == 1)) {
            general = device;
        }
    }
    return general;
}

std::set<const CoreEntry*> cores_under(const Device* device, const std::vector<CpuGroup>& groups) {
    std::set<const CoreEntry*> cores;
    for (const CpuGroup& group : groups) {
        if (group.device == device && group.core != nullptr) {
            cores.insert(group.core);
        }
    }
    return cores;
}

void join(std::vector<CpuGroup>& groups, const CpuGroup& single) {
    const auto found = std::find_if(groups.begin(), groups.end(), [&](const CpuGroup& group) {
        return group.device == single.device && group.core == single.core;
    });
    if (found == groups.end()) {
        groups.push_back(single);
    } else {
        found->cpus.push_back(single.cpus.front());
    }
}

/// A PMU's name counts only if all its CPUs are alike. It beats an id that another PMU's CPUs show too.
void apply_device_names(std::vector<CpuGroup>& groups, const Tables& tables) {
    const std::vector<CpuGroup> by_id = groups;
    for (CpuGroup& group : groups) {
        const auto shares_device = [&](const CpuGroup& other) { return other.device == group.device; };
        const auto shares_core = [&](const CpuGroup& other) { return other.core == group.core; };
        if (group.device == nullptr || std::count_if(by_id.begin(), by_id.end(), shares_device) > 1) {
            continue;
        }
        group.named = tables.core_by_device(group.device->name);
        if (group.named != nullptr &&
            (group.core == nullptr || std::count_if(by_id.begin(), by_id.end(), shares_core) > 1)) {
            group.core = group.named;
        }
    }
}

} // namespace

bool is_arm(const Topology& topology, std::span<const Device> devices) {
    const auto looks_like_arm = [](const Cpu& cpu) {
        const std::string model = lower(cpu.model);
        return cpu.id || model.starts_with("arm") || model.starts_with("aarch64");
    };
    return std::any_of(topology.cpus.begin(), topology.cpus.end(), looks_like_arm) ||
           std::any_of(devices.begin(), devices.end(), has_arm_name);
}

std::vector<CpuGroup> group_cpus(const Topology& topology, std::span<const Device> devices, const Tables& tables) {
    std::vector<CpuGroup> singles;
    std::vector<CpuGroup> identified;
    for (const Cpu& cpu : topology.cpus) {
        const CoreEntry* core = cpu.id ? tables.core_by_cpuid(*cpu.id) : nullptr;
        join(identified, singles.emplace_back(CpuGroup{{cpu.number}, device_of(cpu, core, devices, tables), core}));
    }
    std::vector<CpuGroup> groups;
    for (CpuGroup& single : singles) {
        // An offline CPU shows no id, so it is taken to be like the others of its PMU.
        if (!topology.cpus[single.cpus.front()].id && single.device != nullptr) {
            const auto cores = cores_under(single.device, identified);
            single.core = cores.size() == 1 ? *cores.begin() : nullptr;
        }
        join(groups, single);
    }
    apply_device_names(groups, tables);
    return groups;
}

} // namespace gharial::pmu
