#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <ctime>

namespace gharial::core {

constexpr std::uint64_t millisecond = 1'000'000;
constexpr std::uint64_t second = 1'000'000'000;
constexpr std::uint64_t never = UINT64_MAX;

inline std::uint64_t read_clock(clockid_t clock) {
    timespec time{};
    ::clock_gettime(clock, &time);
    return static_cast<std::uint64_t>(time.tv_sec) * second + time.tv_nsec;
}

/// The capture's clock, in nanoseconds. Every time and deadline in the host is on it.
inline std::uint64_t now() {
    return read_clock(CLOCK_MONOTONIC_RAW);
}

inline std::uint64_t from_seconds(double seconds) {
    return std::llround(seconds * second);
}

inline double to_seconds(std::uint64_t nanoseconds) {
    return static_cast<double>(nanoseconds) / second;
}

/// As a timeout: never negative, and at most an hour.
inline timespec time_until(std::uint64_t deadline, std::uint64_t from = now()) {
    const std::uint64_t left = deadline > from ? std::min(deadline - from, 3600 * second) : 0;
    return {static_cast<time_t>(left / second), static_cast<long>(left % second)};
}

} // namespace gharial::core
