#include <gharial/files.hpp>
#include <gharial/pmu/capability.hpp>

namespace gharial::pmu {

std::string perf_capability(const Host& host) {
    constexpr std::int64_t perfmon_number = 38; // from Linux 5.8 on
    // Higher levels are distributions' own, and yield only to an administrator.
    constexpr std::int64_t strictest_upstream = 2;
    const bool perfmon_will_do =
        read_integer(host, "/proc/sys/kernel/cap_last_cap").value_or(perfmon_number) >= perfmon_number &&
        read_integer(host, "/proc/sys/kernel/perf_event_paranoid").value_or(0) <= strictest_upstream;
    return perfmon_will_do ? "CAP_PERFMON" : "CAP_SYS_ADMIN";
}

} // namespace gharial::pmu
