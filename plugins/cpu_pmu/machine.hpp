#pragma once

// What sysfs and the kernel's settings say about perf here.

#include <gharial/host.hpp>

#include <string>
#include <vector>

namespace gharial::cpu {

/// The kernel never fires its sampling timer more often than this, in Hz.
constexpr std::uint32_t fastest_timer = 100'000;

/// Never empty.
std::vector<int> online_cpus(const Host& host);

std::vector<std::string> pmu_names(const Host& host);

/// Puts each PMU's type and capabilities in the capture's summary.
void summarise_pmus(const Host& host);

/// In Hz: the lower of kernel.perf_event_max_sample_rate and the fastest timer.
std::uint32_t highest_sample_rate(const Host& host);

/// The most frames that the kernel puts in a call chain.
std::int64_t deepest_stack(const Host& host);

} // namespace gharial::cpu
