#include "plugins/cpu_pmu/access.hpp"

#include <gharial/parse.hpp>
#include <gharial/perf/event.hpp>
#include <gharial/pmu/capability.hpp>

namespace gharial::cpu {
namespace {

int try_timer(const Host& host, int pid, int cpu, bool with_kernel) {
    perf_event_attr attr = perf::make_counting_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);
    attr.exclude_kernel = !with_kernel;
    return perf::Event(host, attr, pid, cpu).error();
}

bool under_seccomp(const Host& host) {
    return read_text(host, "/proc/self/status").value_or("").find("\nSeccomp:\t2") != std::string::npos;
}

} // namespace

Access try_access(const Host& host, int cpu) {
    // The widest comes first because it settles the rest, and the first event on a task waits for an RCU grace period.
    if (try_timer(host, perf::every_task, cpu, true) == 0) {
        return {};
    }
    return {.own_processes = try_timer(host, perf::this_thread, cpu, false),
            .kernel = try_timer(host, perf::this_thread, cpu, true),
            .system_wide = try_timer(host, perf::every_task, cpu, false)};
}

Refusal explain_refusal(const Host& host, Privilege wanted, int error) {
    const std::string answer = "perf_event_open answers \"" + error_text(error) + "\"";
    const auto paranoid = read_integer(host, "/proc/sys/kernel/perf_event_paranoid");
    // Only a kernel with perf has that setting, so there ENOSYS comes from a filter.
    if (error == ENOSYS && !paranoid) {
        return {answer + ": this kernel has no perf events", "build the kernel with CONFIG_PERF_EVENTS=y"};
    }
    if (error == ENOSYS || (error == EPERM && under_seccomp(host))) {
        return {answer + ": a seccomp filter or an emulator blocks it, as containers do by default",
                "allow perf_event_open there (Docker: --cap-add PERFMON)"};
    }
    if (error != EACCES && error != EPERM) {
        return {answer, "look for the cause in dmesg"};
    }
    const int needed = static_cast<int>(wanted);
    const std::string change = "run `sysctl -w kernel.perf_event_paranoid=" + std::to_string(needed) +
                               "` as root, or give gharial " + pmu::perf_capability(host);
    if (!paranoid) {
        return {answer + ", and kernel.perf_event_paranoid cannot be read", change};
    }
    const std::string setting = "kernel.perf_event_paranoid is " + std::to_string(*paranoid);
    if (*paranoid > needed) {
        return {setting, change};
    }
    return {answer + " although " + setting + ", so a security policy forbids it",
            "allow perf events in the SELinux, AppArmor or lockdown policy"};
}

} // namespace gharial::cpu
