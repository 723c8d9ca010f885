#include "core/provider/provider_clock.hpp"

#include "core/base/clock.hpp"

#include <cmath>

namespace gharial::core {
namespace {

/// Over less than this, the jitter in taking a pair would swamp any drift.
constexpr std::uint64_t shortest_baseline = 50 * millisecond;
constexpr std::size_t most_pairs = 32;

} // namespace

ProviderClock::ProviderClock(std::uint64_t ticks_per_second, bool follows_drift, std::uint32_t bits)
    : nominal_slope_(static_cast<double>(second) / static_cast<double>(std::max<std::uint64_t>(ticks_per_second, 1))),
      follows_drift_(follows_drift), unused_bits_(bits == 0 ? 0 : 64 - std::clamp(bits, 8U, 64U)) {}

void ProviderClock::add_pair(std::uint64_t provider_time, std::uint64_t host_time) {
    provider_time = unwrapped(provider_time);
    if (!follows_drift_ && has_pair()) {
        pairs_.back() = {provider_time, host_time};
        return;
    }
    // A device that was reset has a new clock.
    if (has_pair() && (provider_time <= pairs_.back().provider || host_time <= pairs_.back().host)) {
        pairs_.clear();
    }
    if (pairs_.size() >= 2 && pairs_.back().host - pairs_[pairs_.size() - 2].host < shortest_baseline) {
        pairs_.pop_back();
    }
    if (pairs_.size() == most_pairs) {
        pairs_.pop_front();
    }
    pairs_.push_back({provider_time, host_time});
}

std::uint64_t ProviderClock::to_host(std::uint64_t provider_time) const {
    provider_time = unwrapped(provider_time);
    const auto later = std::partition_point(pairs_.begin(), pairs_.end(),
                                            [=](const Pair& pair) { return pair.provider < provider_time; });
    if (later != pairs_.begin() && later != pairs_.end()) {
        return project(*later, slope_between(*(later - 1), *later), provider_time);
    }
    const bool is_measured = pairs_.back().host - pairs_.front().host >= shortest_baseline;
    return project(later == pairs_.end() ? pairs_.back() : pairs_.front(),
                   is_measured ? slope_between(pairs_.front(), pairs_.back()) : nominal_slope_, provider_time);
}

std::uint64_t ProviderClock::unwrapped(std::uint64_t provider_time) const {
    if (unused_bits_ == 0) {
        return provider_time;
    }
    // Starting high leaves room for times from before the first pair.
    const std::uint64_t latest = has_pair() ? pairs_.back().provider : std::uint64_t{1} << 63;
    return latest + (static_cast<std::int64_t>((provider_time - latest) << unused_bits_) >> unused_bits_);
}

double ProviderClock::slope_between(const Pair& earlier, const Pair& later) {
    return static_cast<double>(later.host - earlier.host) / static_cast<double>(later.provider - earlier.provider);
}

std::uint64_t ProviderClock::project(const Pair& from, double slope, std::uint64_t provider_time) {
    constexpr double farthest = 1e18;
    const auto ticks = static_cast<double>(static_cast<std::int64_t>(provider_time - from.provider));
    const double offset = std::clamp(ticks * slope, -static_cast<double>(from.host), farthest);
    return from.host + static_cast<std::uint64_t>(std::llround(offset));
}

} // namespace gharial::core
