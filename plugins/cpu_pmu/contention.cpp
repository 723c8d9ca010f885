#include "plugins/cpu_pmu/contention.hpp"

#include <gharial/files.hpp>

namespace gharial::cpu {

bool nmi_watchdog_is_on(const Host& host) {
    return read_integer(host, "/proc/sys/kernel/nmi_watchdog") == 1;
}

std::string explain_held_counters(const Host& host) {
    return std::string("something else holds some of the PMU's counters; stop any other profiler, ") +
           (nmi_watchdog_is_on(host) ? "run `sysctl -w kernel.nmi_watchdog=0` as root, " : "") +
           "or choose fewer hardware events";
}

} // namespace gharial::cpu
