#pragma once

#include "plugins/cpu_pmu/rings.hpp"

#include <span>

namespace gharial::cpu {

/// Brings records onto the capture's clock. Before Linux 4.1 they have the scheduler's, which no system call reads.
class PerfClock {
public:
    /// Use it on one thread only. Throws if the clocks differ and cannot be compared.
    PerfClock(const Host& host, const Kernel& kernel);

    /// Call it now and then.
    void follow_drift();

    std::uint64_t to_capture(std::uint64_t time) const { return time + offset_; }
    /// Whole records, from events of Kernel::attr whose samples all have an address.
    void convert(std::span<std::byte> records) const;

private:
    struct Comparison {
        std::uint64_t offset;
        std::uint64_t uncertainty;
    };

    std::optional<Comparison> compare();

    const Host& host_;
    std::size_t time_in_sample_;
    std::optional<CpuRing> own_names_;
    std::uint64_t offset_ = 0;
    std::uint64_t next_comparison_ = 0;
};

} // namespace gharial::cpu
