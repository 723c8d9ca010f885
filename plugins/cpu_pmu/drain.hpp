#pragma once

#include "plugins/cpu_pmu/mapping.hpp"
#include "plugins/cpu_pmu/perf_clock.hpp"

#include <map>
#include <optional>
#include <set>
#include <utility>

namespace gharial::cpu {

/// Moves the rings' records into the capture, and accounts for those that never got there.
class Drain {
public:
    Drain(const Host& host, Rings& rings, const PerfClock& clock) : host_(host), rings_(rings), clock_(clock) {}

    /// Adds each new process to `pids`, which must outlive this.
    void follow_processes(std::set<int>& pids) { pids_ = &pids; }

    /// Samples carry up to that many bytes of stack.
    void expect_stacks(std::size_t size) { large_sample_ += size; }

    void forward();
    bool is_urgent() const;
    /// Those that were forwarded since the last call.
    std::vector<Mapping> take_mappings() { return std::exchange(mappings_, {}); }
    /// The parent of each process whose fork was forwarded since the last call.
    std::map<int, int> take_parents() { return std::exchange(parents_, {}); }

    /// Whether an aux buffer has filled since the last call, which makes the kernel disable its event.
    bool take_aux_overflow() { return std::exchange(aux_overflowed_, false); }

    /// After the events are disabled. `kernel_lost` is their own count of losses, where the kernel keeps one.
    void finish(std::optional<std::uint64_t> kernel_lost);

private:
    void observe(const perf::Record& record);
    void explain_losses() const;

    const Host& host_;
    Rings& rings_;
    const PerfClock& clock_;
    std::set<int>* pids_ = nullptr;
    std::vector<Mapping> mappings_;
    std::map<int, int> parents_;
    std::size_t large_sample_ = 2048; ///< a ring with less room than this may have turned a sample away
    std::uint64_t reported_lost_ = 0; ///< by lost records, which the host counts
    std::uint64_t throttles_ = 0;
    bool aux_overflowed_ = false;
};

} // namespace gharial::cpu
