#pragma once

#include <cstdint>
#include <deque>

namespace gharial::core {

/// Turns a provider's times into the capture's, from pairs of the two.
class ProviderClock {
public:
    /// With `follows_drift`, the rate between pairs replaces the nominal one. Without it only the newest pair counts,
    /// which suits a system clock: that may step, but is paired before every read.
    ProviderClock(std::uint64_t ticks_per_second, bool follows_drift, std::uint32_t bits = 64);

    void add_pair(std::uint64_t provider_time, std::uint64_t host_time);

    bool has_pair() const { return !pairs_.empty(); }
    /// Needs a pair.
    std::uint64_t to_host(std::uint64_t provider_time) const;

private:
    struct Pair {
        std::uint64_t provider, host;
    };
    /// The time nearest to the latest pair that ends in these bits.
    std::uint64_t unwrapped(std::uint64_t provider_time) const;
    static double slope_between(const Pair& earlier, const Pair& later);
    static std::uint64_t project(const Pair& from, double slope, std::uint64_t provider_time);

    double nominal_slope_; ///< nanoseconds for each tick
    bool follows_drift_;
    unsigned unused_bits_;
    std::deque<Pair> pairs_; ///< in order on both clocks
};

} // namespace gharial::core
