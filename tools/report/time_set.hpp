#pragma once

#include "tools/capture/records.hpp"

#include <algorithm>
#include <vector>

namespace gharial::tools {

/// Stretches of time. Each holds its start, and not its end.
class TimeSet {
public:
    struct Stretch {
        Time from;
        Time to;
    };

    /// All time.
    TimeSet() : stretches_{{before_start, std::numeric_limits<Time>::max()}} {}
    /// They may overlap, and be in any order.
    explicit TimeSet(std::vector<Stretch> stretches);

    const std::vector<Stretch>& stretches() const { return stretches_; }

    bool contains(Time time) const {
        const auto stretch = first_ending_after(time);
        return stretch != stretches_.end() && stretch->from <= time;
    }

    /// Calls `use(start, duration)` for each part of a stretch that is in the set, in order.
    template <typename Use>
    void for_each_part(Time from, Time to, Use use) const {
        for (auto own = first_ending_after(from); from < to && own != stretches_.end() && own->from < to; ++own) {
            const Time start = std::max(from, own->from);
            std::int64_t duration = 0;
            // A damaged capture's times may be anything.
            if (!__builtin_sub_overflow(std::min(to, own->to), start, &duration)) {
                use(start, duration);
            }
        }
    }

    std::uint64_t length_within(Time from, Time to) const;
    TimeSet within(Time from, Time to) const;

private:
    std::vector<Stretch>::const_iterator first_ending_after(Time time) const {
        return std::partition_point(stretches_.begin(), stretches_.end(),
                                    [&](const Stretch& stretch) { return stretch.to <= time; });
    }

    std::vector<Stretch> stretches_; ///< in order, apart, and none empty
};

/// It stops at the limits of Time.
inline Time end_of(Time start, std::int64_t duration) {
    Time end = 0;
    if (__builtin_add_overflow(start, duration, &end)) {
        return duration < 0 ? before_start : std::numeric_limits<Time>::max();
    }
    return end;
}

} // namespace gharial::tools
