#pragma once

#include "plugins/cpu_pmu/rings.hpp"

#include <optional>
#include <set>

namespace gharial::cpu {

/// Moves the rings' records into the capture, and accounts for those that never got there.
class Drain {
public:
    Drain(const Host& host, Rings& rings) : host_(host), rings_(rings) {}

    /// Adds each new process to `pids`, which must outlive this.
    void follow_processes(std::set<int>& pids) { pids_ = &pids; }

    void forward();
    bool is_urgent() const;

    /// After the events are disabled. `kernel_lost` is their own count of losses, where the kernel keeps one.
    void finish(std::optional<std::uint64_t> kernel_lost);

private:
    void observe(const perf::Record& record);
    void explain_losses() const;

    const Host& host_;
    Rings& rings_;
    std::set<int>* pids_ = nullptr;
    std::uint64_t reported_lost_ = 0; ///< by lost records, which the host counts
    std::uint64_t throttles_ = 0;
};

} // namespace gharial::cpu
