#include "cluster_events.hpp"
#include "cpu_groups.hpp"

#include <gharial/files.hpp>
#include <gharial/parse.hpp>
#include <gharial/pmu/names.hpp>
#include <gharial/pmu/terms.hpp>

#include <algorithm>
#include <set>

namespace gharial::pmu {
namespace {

std::optional<unsigned> revision_of(const Host& host, const std::vector<int>& cpus) {
    for (const int cpu : cpus) {
        const std::string path = "/sys/devices/system/cpu/cpu" + std::to_string(cpu) + "/regs/identification/midr_el1";
        if (const auto midr = to_unsigned(read_line(host, path).value_or(""), 16)) {
            return static_cast<unsigned>((*midr >> 16 & 0xf0) | (*midr & 0xf));
        }
    }
    return std::nullopt;
}

void find_spe(Cluster& cluster, const CoreEntry& core, std::span<const Device> devices) {
    for (const Device& device : devices) {
        if (device.is_spe() && device.cpumask &&
            std::find_first_of(cluster.cpus.begin(), cluster.cpus.end(), device.cpumask->begin(),
                               device.cpumask->end()) != cluster.cpus.end()) {
            cluster.spe = device;
            cluster.spe_id = core.spe.empty() ? "armv8.2_spe" : core.spe;
            return;
        }
    }
}

Encoding slot_base_of(const Device* device, bool is_generic) {
    if (!is_generic) {
        return {device != nullptr ? device->type : std::uint32_t{PERF_TYPE_RAW}};
    }
    // A hybrid machine takes the PMU's type in the top half of a generic event's config.
    const bool is_hybrid = device != nullptr && device->cpus && device->name.starts_with("cpu_");
    return {PERF_TYPE_HARDWARE, {is_hybrid ? std::uint64_t{device->type} << 32 : 0}};
}

/// A PMU that is not Arm's design, such as Apple's, has its own code for cycles and none of the architecture's.
bool has_own_codes(const Cluster& cluster) {
    return cluster.pmu && cluster.pmu->find_event("cycles") != nullptr &&
           cluster.pmu->find_event("cpu_cycles") == nullptr;
}

class ClusterMaker {
public:
    ClusterMaker(const Host& host, std::span<const Device> devices, const Tables& tables, bool is_generic)
        : host_(host), devices_(devices), is_generic_(is_generic),
          fallback_(tables.core_by_id(is_generic ? "Perf_Hardware" : "Other")) {}

    Cluster make(const CpuGroup& group) {
        const CoreEntry& core = group.core != nullptr ? *group.core : *fallback_;
        const CoreEntry& driven_as = group.named != nullptr ? *group.named : core;
        Cluster cluster{.id = unique_id(driven_as.id, group.device),
                        .core = core.name,
                        .cpus = group.cpus,
                        .counters = core.counters,
                        .is_generic = is_generic_ && group.core == nullptr};
        if (group.device != nullptr) {
            cluster.pmu = read_interface(host_, *group.device);
        }
        cluster.slot_base = slot_base_of(group.device, cluster.is_generic);
        cluster.cycles = cluster.slot_base;
        cluster.cycles.config[0] |= driven_as.cycles;
        if (!is_generic_ && group.core == nullptr && has_own_codes(cluster)) {
            cluster.events = events_of(cluster, CoreEntry());
            take_cycles_from_sysfs(cluster);
        } else {
            cluster.events = events_of(cluster, core);
        }
        cluster.metrics = metrics_of(cluster, core, is_generic_ ? std::nullopt : revision_of(host_, cluster.cpus));
        find_spe(cluster, core, devices_);
        return cluster;
    }

private:
    static void take_cycles_from_sysfs(Cluster& cluster) {
        for (const Event& event : cluster.events) {
            if (event.name == "CYCLES" && event.lacking.empty()) {
                cluster.cycles = event.encoding;
            }
        }
    }

    std::string unique_id(const std::string& wanted, const Device* device) {
        std::string id = wanted;
        if (ids_.contains(lower(id)) && device != nullptr) {
            id += "_" + to_name(device->name.substr(0, 64));
        }
        for (int number = 2; !ids_.insert(lower(id)).second; ++number) {
            id = wanted + "_" + std::to_string(number);
        }
        return id;
    }

    const Host& host_;
    std::span<const Device> devices_;
    bool is_generic_;
    std::shared_ptr<const CoreEntry> fallback_;
    std::set<std::string> ids_;
};

} // namespace

std::vector<Cluster> find_clusters(const Host& host, std::span<const Device> devices, const UsersTables& tables) {
    const Topology topology = read_topology(host.root());
    const bool is_generic = !is_arm(topology, devices);
    const Tables known = load_tables(host, is_generic ? Family::generic : Family::arm, tables);
    ClusterMaker maker(host, devices, known, is_generic);
    std::vector<Cluster> clusters;
    for (const CpuGroup& group : group_cpus(topology, devices, known)) {
        clusters.push_back(maker.make(group));
    }
    return clusters;
}

} // namespace gharial::pmu
