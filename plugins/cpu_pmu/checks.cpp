#include "plugins/cpu_pmu/checks.hpp"

#include "plugins/cpu_pmu/hardware.hpp"
#include "plugins/cpu_pmu/machine.hpp"
#include "plugins/cpu_pmu/rings.hpp"

#include <gharial/parse.hpp>

namespace gharial::cpu {
namespace {

void check_privilege(const Host& host, const std::string& name, Privilege privilege, int error) {
    if (error == 0) {
        host.check_passed(name, "allowed");
        return;
    }
    const Refusal refusal = explain_refusal(host, privilege, error);
    if (privilege == Privilege::own_processes) {
        host.check_failed(name, refusal.finding, refusal.fix);
    } else {
        host.check_limited(name, refusal.finding, refusal.fix);
    }
}

void check_pmus(const Host& host, const Access& access) {
    const std::string name = "hardware counters";
    std::string pmus;
    for (const std::string& pmu : pmu_names(host)) {
        pmus += (pmus.empty() ? "" : ", ") + pmu;
    }
    pmus = " (PMUs: " + (pmus.empty() ? "none listed" : pmus) + ")";
    if (access.own_processes != 0) {
        host.check_limited(name, "not tried, since no perf event opens" + pmus,
                           explain_refusal(host, Privilege::own_processes, access.own_processes).fix);
        return;
    }
    perf_event_attr attr = perf::make_counting_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
    // Some PMUs cannot tell the kernel from user space, and refuse to be asked.
    attr.exclude_kernel = access.kernel != 0;
    const auto attempt = [&] { return perf::Event(host, attr, perf::this_thread, -1).error(); };
    if (const int error = try_with_or_without_guests(attr, attempt)) {
        host.check_limited(name,
                           "the cycle counter does not open: " + error_text(error) + pmus +
                               "; timer samples and software counters work without it",
                           missing_pmu_fix);
    } else {
        host.check_passed(name, "the cycle counter opens" + pmus);
    }
}

bool shows_addresses(std::string_view kallsyms) {
    while (!kallsyms.empty()) {
        std::string_view line = take_line(kallsyms);
        if (to_unsigned(take_word(line), 16).value_or(0) != 0) {
            return true;
        }
    }
    return false;
}

void check_kernel_symbols(const Host& host) {
    const std::string name = "kernel symbols";
    std::string start;
    // Enough to get past the per-CPU symbols, the first of which really are at 0.
    if (const int error = File(host, "/proc/kallsyms").read_all(start, 16384)) {
        host.check_limited(name, "cannot read /proc/kallsyms: " + error_text(error),
                           error == ENOENT ? "build the kernel with CONFIG_KALLSYMS=y" : "run gharial as root");
        return;
    }
    if (shows_addresses(start)) {
        host.check_passed(name, "/proc/kallsyms shows addresses");
        return;
    }
    const std::int64_t restriction = read_integer(host, "/proc/sys/kernel/kptr_restrict").value_or(0);
    const std::int64_t paranoid = read_integer(host, "/proc/sys/kernel/perf_event_paranoid").value_or(2);
    std::string changes;
    if (restriction != 0) {
        changes += " kernel.kptr_restrict=0";
    }
    if (paranoid > 1) {
        changes += " kernel.perf_event_paranoid=1";
    }
    const std::string capability =
        restriction > 1 ? "with kernel.kptr_restrict=1, give gharial CAP_SYSLOG" : "give gharial CAP_SYSLOG";
    host.check_limited(name,
                       "/proc/kallsyms hides addresses, so kernel functions have no names: kernel.kptr_restrict is " +
                           std::to_string(restriction) + " and kernel.perf_event_paranoid is " +
                           std::to_string(paranoid),
                       changes.empty() ? capability : "run `sysctl -w" + changes + "` as root, or " + capability);
}

void check_locked_memory(const Host& host, const Access& access, const std::vector<int>& cpus) {
    const std::string name = "locked memory";
    const std::size_t wanted = wanted_ring_size(read_settings(host));
    const Refusal shortage = explain_locked_memory(host, cpus.size(), wanted);
    try {
        const Rings rings = open_rings(host, plainest_attr(), cpus,
                                       access.system_wide == 0 ? perf::every_task : perf::this_thread, wanted);
        const std::size_t size = rings.begin()->second.ring.size();
        if (size == wanted) {
            host.check_passed(name, "a ring of " + in_kib(size) + " fits on each CPU");
        } else {
            host.check_limited(name, "rings shrink to " + in_kib(size) + ": " + shortage.finding, shortage.fix);
        }
    } catch (const std::runtime_error& error) {
        host.check_failed(name, error.what(), shortage.fix);
    }
}

void check_sample_rate(const Host& host) {
    const std::string name = "maximum sample rate";
    const std::uint32_t highest = highest_sample_rate(host);
    const std::uint32_t wanted = std::min(read_settings(host).sample_rate, fastest_timer);
    if (highest >= wanted) {
        host.check_passed(name, std::to_string(highest) + " Hz");
    } else {
        host.check_limited(name, "kernel.perf_event_max_sample_rate is " + std::to_string(highest),
                           "run `sysctl -w kernel.perf_event_max_sample_rate=" + std::to_string(wanted) + "` as root");
    }
}

} // namespace

void check_machine(const Host& host, const Access& access, const std::vector<int>& cpus) {
    check_privilege(host, "perf on own processes", Privilege::own_processes, access.own_processes);
    check_privilege(host, "perf in the kernel", Privilege::kernel, access.kernel);
    check_privilege(host, "perf system-wide", Privilege::system_wide, access.system_wide);
    check_pmus(host, access);
    check_kernel_symbols(host);
    if (access.own_processes == 0) {
        check_locked_memory(host, access, cpus);
    }
    check_sample_rate(host);
}

} // namespace gharial::cpu
