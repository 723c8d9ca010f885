#pragma once

#include <algorithm>
#include <cstdint>

namespace gharial::cpu {

/// Picks reads at a steady rate from among those that the timer and filling rings bring.
class Beat {
public:
    Beat() = default;
    /// A rate of 0 picks every read.
    Beat(double rate, double timer_rate) : interval_(interval_of(rate)), slack_(interval_of(timer_rate) / 2) {}

    void start(std::uint64_t now) { next_ = now + interval_; }

    bool is_due(std::uint64_t now) {
        if (now + slack_ < next_) {
            return false;
        }
        next_ = std::max(next_, now - std::min(now, interval_ / 4)) + interval_;
        return true;
    }

private:
    static std::uint64_t interval_of(double rate) { return rate > 0 ? static_cast<std::uint64_t>(1e9 / rate) : 0; }

    std::uint64_t interval_ = 0;
    std::uint64_t slack_ = 0; ///< lets an early tick count
    std::uint64_t next_ = 0;
};

} // namespace gharial::cpu
