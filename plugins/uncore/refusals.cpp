#include "plugins/uncore/refusals.hpp"

#include "plugins/uncore/hardware_counter.hpp"

#include <gharial/pmu/capability.hpp>
#include <gharial/pmu/names.hpp>

#include <sched.h>

#include <algorithm>

namespace gharial::uncore {
namespace {

bool is_denial(int error) {
    return error == EACCES || error == EPERM || error == ENOSYS;
}

Refusal explain_denial(const Host& host, int error) {
    const std::string answer = "perf_event_open answers \"" + error_text(error) + "\"";
    const auto paranoid = read_integer(host, "/proc/sys/kernel/perf_event_paranoid");
    const bool is_filtered =
        read_text(host, "/proc/self/status").value_or("").find("\nSeccomp:\t2") != std::string::npos;
    if (error == ENOSYS || (error == EPERM && is_filtered)) {
        return {answer + ": a seccomp filter blocks it, as containers do by default",
                "allow perf_event_open there (Docker: --cap-add PERFMON)"};
    }
    const std::string setting =
        "kernel.perf_event_paranoid " + (paranoid ? "is " + std::to_string(*paranoid) : "cannot be read");
    if (paranoid && *paranoid <= 0) {
        return {answer + " although " + setting, "run as root, or allow perf events in the security policy"};
    }
    return {"uncore PMUs count for the whole system, and " + setting,
            "run `sysctl -w kernel.perf_event_paranoid=0` as root, or give gharial " + pmu::perf_capability(host)};
}

std::string spell(const pmu::Encoding& encoding) {
    std::string text = "config=" + pmu::to_hex(encoding.config[0]);
    for (std::size_t word = 1; word < encoding.config.size(); ++word) {
        if (encoding.config[word] != 0) {
            text += ",config" + std::to_string(word) + "=" + pmu::to_hex(encoding.config[word]);
        }
    }
    return text;
}

const char* fix_for(int error) {
    switch (error) {
    case E2BIG: return "config3 needs Linux 6.3 or later";
    case EBUSY: return "the PMU is busy: stop the capture or profiler that holds it, or record fewer of its events";
    case ENOSPC:
    case EAGAIN: return "record fewer events of this PMU, or stop what else is using it";
    case EMFILE:
    case ENFILE: return "record fewer events, or raise `ulimit -n`";
    case ENODEV: return "bring that CPU online";
    default: return "check the event and its terms against the PMU's manual";
    }
}

} // namespace

std::optional<Refusal> try_system_wide(const Host& host) {
    const int cpu = std::max(0, ::sched_getcpu());
    const int error = HardwareCounter(host, {PERF_TYPE_SOFTWARE, {PERF_COUNT_SW_PAGE_FAULTS}}, cpu).error();
    return is_denial(error) ? std::optional(explain_denial(host, error)) : std::nullopt;
}

Refusal explain_error(const Host& host, const std::string& device, const pmu::Encoding& encoding, int cpu, int error) {
    if (is_denial(error)) {
        return explain_denial(host, error);
    }
    return {device + " refuses " + spell(encoding) + " on CPU " + std::to_string(cpu) + ": " + error_text(error),
            fix_for(error)};
}

} // namespace gharial::uncore
