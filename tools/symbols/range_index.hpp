#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace gharial::tools {

/// Finds the ranges, which may overlap, that hold an address.
class RangeIndex {
public:
    void add(std::uint64_t start, std::uint64_t end, std::size_t item) { ranges_.push_back({start, end, end, item}); }

    /// After the last add, and before the first find.
    void seal() {
        std::sort(ranges_.begin(), ranges_.end(), [](const Range& a, const Range& b) { return a.start < b.start; });
        for (std::size_t i = 1; i < ranges_.size(); ++i) {
            ranges_[i].furthest_end = std::max(ranges_[i].end, ranges_[i - 1].furthest_end);
        }
    }

    /// The items, in rising order.
    std::vector<std::size_t> find(std::uint64_t address) const {
        std::vector<std::size_t> items;
        auto range = std::partition_point(ranges_.begin(), ranges_.end(),
                                          [&](const Range& candidate) { return candidate.start <= address; });
        while (range != ranges_.begin() && (--range)->furthest_end > address) {
            if (address < range->end) {
                items.push_back(range->item);
            }
        }
        std::sort(items.begin(), items.end());
        items.erase(std::unique(items.begin(), items.end()), items.end());
        return items;
    }

private:
    struct Range {
        std::uint64_t start;
        std::uint64_t end;
        std::uint64_t furthest_end; ///< of this range and those before it
        std::size_t item;
    };

    std::vector<Range> ranges_;
};

} // namespace gharial::tools
