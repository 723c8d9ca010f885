#pragma once

// What sysfs and the kernel's settings say about perf here.

#include <gharial/host.hpp>

#include <string>
#include <vector>

namespace gharial::cpu {

/// The kernel never fires its sampling timer more often than this, in Hz.
constexpr std::uint32_t fastest_timer = 100'000;

constexpr const char* missing_pmu_fix = "in a virtual machine, turn on its virtual PMU; on a board, enable the PMU's "
                                        "driver (CONFIG_HW_PERF_EVENTS on Arm) and its node in the device tree";

/// Those that are present, by number. CPUs that are only possible are in neither list.
struct Cpus {
    std::vector<int> online; ///< never empty
    std::vector<int> offline;
};

Cpus read_cpus(const Host& host);

std::string cpu_folder(int cpu);
/// In a CPU's folder: kHz, and the microseconds spent in an idle state.
constexpr const char* frequency_file = "/cpufreq/scaling_cur_freq";
std::string idle_time_file(std::size_t state);

std::vector<std::string> pmu_names(const Host& host);

/// Puts each PMU's type and capabilities in the capture's summary.
void summarise_pmus(const Host& host);

/// In Hz: the lower of kernel.perf_event_max_sample_rate and the fastest timer.
std::uint32_t highest_sample_rate(const Host& host);

/// The most frames that the kernel puts in a call chain.
std::int64_t deepest_stack(const Host& host);

} // namespace gharial::cpu
