#include "plugins/cpu_pmu/spe.hpp"

#include "plugins/cpu_pmu/pmu_schedule.hpp"

#include <gharial/files.hpp>

namespace gharial::cpu {
namespace {

// The bits of `config`, which are part of the driver's ABI.
constexpr std::uint64_t spe_timestamps = 1;
constexpr std::uint64_t spe_jitter = 1U << 16;
constexpr std::uint64_t spe_branches = std::uint64_t{1} << 32;
constexpr std::uint64_t spe_loads = std::uint64_t{1} << 33;
constexpr std::uint64_t spe_stores = std::uint64_t{1} << 34;

PlannedEvent spe_event(const SpeSettings& settings, const Kernel& kernel, const pmu::Cluster& cluster) {
    const std::uint64_t config = spe_timestamps | spe_jitter | (settings.branches ? spe_branches : 0) |
                                 (settings.loads ? spe_loads : 0) | (settings.stores ? spe_stores : 0);
    PlannedEvent event{.attr = kernel.attr(cluster.spe->type, config),
                       .role = Role::spe,
                       .name = cluster.spe_id,
                       .cpus = cluster.cpus,
                       .config3 = settings.excluded_events};
    event.attr.config1 = settings.events;
    event.attr.config2 = settings.min_latency;
    event.attr.sample_period = settings.period;
    return event;
}

void raise_period(const Host& host, const pmu::Cluster& cluster, perf_event_attr& attr) {
    constexpr std::int64_t architected_least = 256;
    const std::int64_t least =
        read_integer(host, cluster.spe->folder() + "/caps/min_interval").value_or(architected_least);
    if (static_cast<std::int64_t>(attr.sample_period) < least) {
        host.warn("SPE samples every " + std::to_string(least) + " operations on " + cluster.id + ", not every " +
                  std::to_string(attr.sample_period) + ": that is the shortest interval of " + cluster.spe->name);
        attr.sample_period = static_cast<std::uint64_t>(least);
    }
}

std::string explain_spe_error(int error) {
    if (error == EBUSY) {
        return " is busy: it serves one capture or profiler at a time, and another has it";
    }
    return " refuses it: " + error_text(error) +
           (error == EOPNOTSUPP || error == E2BIG ? "; the core or the kernel lacks one of the filters" : "");
}

} // namespace

void plan_spe(const Circumstances& given, bool with_kernel, Plan& plan) {
    bool has_spe = false;
    for (const pmu::Cluster& cluster : given.hardware.clusters()) {
        if (!cluster.spe) {
            continue;
        }
        has_spe = true;
        PlannedEvent event = spe_event(given.settings.spe, plan.kernel, cluster);
        event.attr.exclude_kernel = !with_kernel;
        raise_period(given.host, cluster, event.attr);
        if (const int error = try_together(given, {&event})) {
            given.host.warn("SPE is not recorded on " + cluster.id + ": " + cluster.spe->name +
                            explain_spe_error(error));
        } else {
            plan.events.push_back(std::move(event));
        }
    }
    if (!has_spe) {
        given.host.warn("SPE is not recorded: this machine has no arm_spe PMU; it takes a core that has SPE, firmware "
                        "that describes it, the arm_spe_pmu module, and kpti=off");
    }
}

void SpeBuffers::pair_clocks() {
    if (!has_events_) {
        return;
    }
    next_pair_ = host_.now() + 500'000'000;
#if defined(__aarch64__)
    std::uint64_t frequency = 0;
    asm volatile("mrs %0, cntfrq_el0" : "=r"(frequency));
    std::uint64_t narrowest = UINT64_MAX;
    std::pair<std::uint64_t, std::uint64_t> best;
    for (int attempt = 0; attempt < 5; ++attempt) {
        std::uint64_t ticks = 0;
        const std::uint64_t before = host_.now();
        asm volatile("isb; mrs %0, cntvct_el0; isb" : "=r"(ticks) : : "memory");
        if (const std::uint64_t width = host_.now() - before; width < narrowest) {
            narrowest = width;
            best = {ticks, before + width / 2};
        }
    }
    host_.perf(&gharial_host_perf::aux_timer, frequency, best.first, best.second);
#endif
}

void SpeBuffers::add_cpu(int cpu, const perf::Ring& ring, const EventSet& events) {
    const perf::Event* source = events.find(Role::spe, cpu);
    if (source == nullptr) {
        return;
    }
    has_events_ = true;
    for (std::size_t size = size_;; size /= 2) {
        const int error = buffers_.try_emplace(cpu, ring, *source, size).first->second.error();
        if (error == 0) {
            if (size != size_) {
                host_.warn("SPE's buffer is smaller than " + in_kib(size_) +
                           ", because memory that can be locked is short");
            }
            return;
        }
        buffers_.erase(cpu);
        // The driver needs two pages.
        if ((error != EPERM && error != ENOMEM) || size <= 2 * perf::page_size()) {
            host_.warn("SPE is not recorded on CPU " + std::to_string(cpu) + ": cannot map its buffer: " +
                       (error == EPERM ? explain_locked_memory(host_, 1, size_).text() : error_text(error)));
            return;
        }
    }
}

void SpeBuffers::forward() {
    if (has_events_ && host_.now() >= next_pair_) {
        pair_clocks();
    }
    for (auto& [cpu, buffer] : buffers_) {
        buffer.forward(cpu);
    }
}

} // namespace gharial::cpu
