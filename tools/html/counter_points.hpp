#pragma once

#include "tools/capture/records.hpp"

#include <compare>
#include <map>
#include <vector>

namespace gharial::tools {

/// A value, a gap, or several of them that were merged.
struct ChartPoint {
    Time time = 0;
    double value = 0; ///< NaN: a gap. Merged levels give their mean over time, and other values their sum.
    double low = 0;
    double high = 0;
    bool has_gap = false;
};

/// The values of all counters, in about `limit` points. The longest series lose their detail first.
class CounterPoints {
public:
    struct Owner {
        std::int32_t key = 0;
        std::int32_t instance = 0;
        std::int32_t task = 0;

        auto operator<=>(const Owner&) const = default; // NOLINT(modernize-use-nullptr): a fault of Clang 14
    };

    explicit CounterPoints(std::size_t limit) : limit_(limit), shrink_at_(2 * limit) {}

    /// NaN is a gap. One for all_instances goes to each series of its counter.
    void add(const ValuePlace& place, double value, bool is_level);

    std::map<Owner, std::vector<ChartPoint>> finish();
    bool has_merged() const { return has_merged_; }

private:
    struct Slice {
        Time first = 0;
        Time last = 0;
        double latest = 0; ///< the value at `last`
        double low = 0;
        double high = 0;
        double sum = 0;   ///< of a level: its integral over `known`
        double known = 0; ///< nanoseconds
        bool has_gap = false;

        void hold_until(Time time);
        void append(const Slice& later, bool is_level);
    };

    struct Line {
        std::vector<Slice> slices;
        bool is_level = false;
        Time slot = 0;

        void sort();
        void shrink(std::size_t most);
        std::vector<ChartPoint> points() const;
    };

    void shrink();
    void share_gaps();

    std::map<Owner, Line> lines_;
    std::size_t limit_;
    std::size_t shrink_at_;
    std::size_t count_ = 0;
    bool has_merged_ = false;
};

} // namespace gharial::tools
