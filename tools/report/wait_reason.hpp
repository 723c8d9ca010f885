#pragma once

#include <array>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string_view>

namespace gharial::tools {

/// Why a thread was off the CPU.
enum class WaitReason : std::uint8_t { preempted, io, lock, sleep, other };

constexpr std::array<std::string_view, 5> wait_reason_names{"preempted", "io", "lock", "sleep", "other"};

/// Nanoseconds off the CPU.
struct WaitTimes {
    std::array<std::uint64_t, wait_reason_names.size()> by_reason{};

    void add(WaitReason reason, std::uint64_t time) { by_reason[static_cast<std::size_t>(reason)] += time; }
    void add(const WaitTimes& other) {
        for (std::size_t reason = 0; reason < by_reason.size(); ++reason) {
            by_reason[reason] += other.by_reason[reason];
        }
    }
    std::uint64_t total() const { return std::accumulate(by_reason.begin(), by_reason.end(), std::uint64_t{0}); }
};

/// What a wait inside this kernel function is for. Nothing if it does not tell, and its callers must.
std::optional<WaitReason> wait_reason_in(std::string_view kernel_function);

/// Whether a kernel function is one of those in which every wait ends.
bool is_scheduler(std::string_view name);

} // namespace gharial::tools
