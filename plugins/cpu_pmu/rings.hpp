#pragma once

#include "plugins/cpu_pmu/access.hpp"
#include "plugins/cpu_pmu/kernel.hpp"
#include "plugins/cpu_pmu/settings.hpp"

#include <gharial/perf/ring.hpp>

#include <map>
#include <vector>

namespace gharial::cpu {

/// Its owner outlives every target, so polling it never gives a hang-up.
struct CpuRing {
    CpuRing(const Host& host, perf::Event event, std::size_t size) : owner(std::move(event)), ring(host, owner, size) {}

    /// Why the owner did not open or the ring was not mapped, as an errno value; else 0.
    int error() const { return owner ? ring.error() : owner.error(); }

    perf::Event owner;
    perf::Ring ring;
};

/// By CPU number.
using Rings = std::map<int, CpuRing>;

/// In bytes, a power of two.
std::size_t wanted_ring_size(const Settings& settings);

/// Makes a ring's owner wake its reader in time.
void set_watermark(perf_event_attr& owner, std::size_t size);

/// Rings of one size: `size`, or the largest below it that may be locked. Throws if there can be none.
Rings open_rings(const Host& host, perf_event_attr owner, const std::vector<int>& cpus, int owner_pid,
                 std::size_t size);

/// The limits on locked memory, and what would let `cpu_count` rings of `size` fit.
Refusal explain_locked_memory(const Host& host, std::size_t cpu_count, std::size_t size);

std::string in_kib(std::size_t bytes);

} // namespace gharial::cpu
