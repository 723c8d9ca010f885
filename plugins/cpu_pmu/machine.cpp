#include "plugins/cpu_pmu/machine.hpp"

#include <gharial/files.hpp>
#include <gharial/parse.hpp>
#include <gharial/topology.hpp>

#include <linux/perf_event.h>

#include <algorithm>

namespace gharial::cpu {
namespace {

constexpr const char* pmu_folder = "/sys/bus/event_source/devices/";

void summarise_pmu_file(const Host& host, const std::string& pmu, std::string file) {
    if (const auto value = read_line(host, pmu_folder + pmu + "/" + file)) {
        std::replace(file.begin(), file.end(), '/', '.');
        host.perf(&gharial_host_perf::set_attribute, ("perf.devices." + pmu + "." + file).c_str(), value->c_str());
    }
}

} // namespace

Cpus read_cpus(const Host& host) {
    const auto list = [&](const char* name) {
        return to_cpu_list(read_line(host, std::string("/sys/devices/system/cpu/") + name).value_or(""))
            .value_or(std::vector<int>());
    };
    // The whole topology is the last resort, because some kernels are slow to give /proc/cpuinfo.
    Cpus cpus{list("online"), list("present")};
    if (!cpus.online.empty()) {
        std::erase_if(cpus.offline,
                      [&](int cpu) { return std::binary_search(cpus.online.begin(), cpus.online.end(), cpu); });
        return cpus;
    }
    cpus.offline.clear();
    for (const Cpu& cpu : read_topology(host.root()).cpus) {
        (cpu.online ? cpus.online : cpus.offline).push_back(cpu.number);
    }
    return cpus.online.empty() ? Cpus{{0}, {}} : cpus;
}

std::string cpu_folder(int cpu) {
    return "/sys/devices/system/cpu/cpu" + std::to_string(cpu);
}

std::string idle_time_file(std::size_t state) {
    return "/cpuidle/state" + std::to_string(state) + "/time";
}

std::vector<std::string> pmu_names(const Host& host) {
    return list_directory(host, pmu_folder);
}

void summarise_pmus(const Host& host) {
    for (const std::string& pmu : pmu_names(host)) {
        for (const std::string& capability : list_directory(host, pmu_folder + pmu + "/caps")) {
            summarise_pmu_file(host, pmu, "caps/" + capability);
        }
        summarise_pmu_file(host, pmu, "type");
    }
}

std::uint32_t highest_sample_rate(const Host& host) {
    const auto setting = read_integer(host, "/proc/sys/kernel/perf_event_max_sample_rate");
    return std::clamp<std::int64_t>(setting.value_or(fastest_timer), 1, fastest_timer);
}

std::int64_t deepest_stack(const Host& host) {
    return read_integer(host, "/proc/sys/kernel/perf_event_max_stack").value_or(PERF_MAX_STACK_DEPTH);
}

} // namespace gharial::cpu
