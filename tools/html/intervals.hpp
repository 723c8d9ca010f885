#pragma once

#include "tools/capture/records.hpp"

#include <compare>
#include <vector>

namespace gharial::tools {

/// A damaged capture can hold any time. These can be added to each other.
Time bounded_time(Time time);

/// A sample, a wait, a run or a span. page/rows.js says what the key's fields mean for each.
struct Interval {
    struct Key {
        std::uint32_t thread = 0;
        std::uint32_t place = 0;
        std::uint32_t what = 0;
        std::uint32_t line = 0;

        auto operator<=>(const Key&) const = default; // NOLINT(modernize-use-nullptr): a fault of Clang 14
    };

    Time start = 0;
    Time end = 0;
    std::uint64_t weight = 0;
    Key key;
};

/// Keeps about `limit` rows, by merging those of one key that start in one slot of time. Weights stay exact.
class Intervals {
public:
    explicit Intervals(std::size_t limit) : limit_(limit), shrink_at_(2 * limit) {}

    void add(Time start, std::int64_t length, std::uint64_t weight, const Interval::Key& key);

    /// Widens the slot until the rows fit, but leaves the capture enough slots to select from. False if too many
    /// rows remain.
    bool shrink();

    std::vector<Interval>& rows() { return rows_; }
    const std::vector<Interval>& rows() const { return rows_; }

    /// 0 while nothing is merged.
    Time slot() const { return slot_bits_ == 0 ? 0 : Time{1} << slot_bits_; }
    Time latest() const { return latest_; }

private:
    int slot_bits_to_fit() const;

    std::vector<Interval> rows_;
    std::size_t limit_;
    std::size_t shrink_at_;
    int slot_bits_ = 0;
    Time earliest_ = std::numeric_limits<Time>::max();
    Time latest_ = 0;
};

} // namespace gharial::tools
