#include "plugins/cpu_pmu/rings.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <bit>

namespace gharial::cpu {
namespace {

/// Returns 0, or the errno of the mapping that failed.
int map_rings(const Host& host, perf_event_attr attr, const std::vector<int>& cpus, int owner_pid, std::size_t size,
              Rings& rings) {
    set_watermark(attr, size);
    for (const int cpu : cpus) {
        perf::Event owner(host, attr, owner_pid, cpu);
        if (!owner) {
            throw std::runtime_error("cannot open a perf event on CPU " + std::to_string(cpu) + ": " +
                                     error_text(owner.error()));
        }
        if (const int error = rings.try_emplace(cpu, host, std::move(owner), size).first->second.error()) {
            return error;
        }
    }
    return 0;
}

} // namespace

std::size_t wanted_ring_size(const Settings& settings) {
    // Half a second of deep stacks. The least is what kernel.perf_event_mlock_kb gives any user by default.
    std::uint64_t automatic = std::clamp<std::uint64_t>(std::uint64_t{settings.sample_rate} * 128, 512 << 10, 4 << 20);
    if (settings.stack_size != 0) {
        // A quarter of a second of copied stacks.
        const std::uint64_t rate = std::max(settings.sample_rate, default_sample_rate);
        automatic = std::clamp<std::uint64_t>(rate * (settings.stack_size + 512) / 4, automatic, 16 << 20);
    }
    return std::bit_ceil(
        std::max<std::size_t>(settings.ring_size != 0 ? settings.ring_size : automatic, perf::page_size()));
}

void set_watermark(perf_event_attr& owner, std::size_t size) {
    owner.watermark = 1;
    // The other three quarters take what comes while the reader waits for a CPU.
    owner.wakeup_watermark = size / 4;
}

Rings open_rings(const Host& host, perf_event_attr owner, const std::vector<int>& cpus, int owner_pid,
                 std::size_t size) {
    // All shrink together: the allowance is shared, so large rings on the first CPUs would leave none for the last.
    for (;; size /= 2) {
        Rings rings;
        const int error = map_rings(host, owner, cpus, owner_pid, size, rings);
        if (error == 0) {
            return rings;
        }
        if ((error != EPERM && error != ENOMEM) || size <= perf::page_size()) {
            throw std::runtime_error(
                "cannot map a perf ring of " + in_kib(size) + ": " +
                (error == EPERM ? explain_locked_memory(host, cpus.size(), size).text() : error_text(error)));
        }
    }
}

Refusal explain_locked_memory(const Host& host, std::size_t cpu_count, std::size_t size) {
    const auto setting = read_line(host, "/proc/sys/kernel/perf_event_mlock_kb");
    rlimit limit{};
    ::getrlimit(RLIMIT_MEMLOCK, &limit);
    const std::uint64_t needed_kib = std::uint64_t{size + perf::page_size()} / 1024 * cpu_count;
    return {"locked memory is short (kernel.perf_event_mlock_kb is " + setting.value_or("unknown") +
                " for each CPU, shared by all of this user's recordings, and `ulimit -l` is " +
                (limit.rlim_cur == RLIM_INFINITY ? "unlimited" : std::to_string(limit.rlim_cur / 1024)) + ")",
            "run `ulimit -l " + std::to_string(needed_kib) + "`, or give gharial CAP_IPC_LOCK"};
}

std::string in_kib(std::size_t bytes) {
    return std::to_string(bytes / 1024) + " KiB";
}

} // namespace gharial::cpu
