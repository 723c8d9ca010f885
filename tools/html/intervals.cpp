#include "tools/html/intervals.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <tuple>

namespace gharial::tools {
namespace {

int bits_in(Time time) {
    return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(time)));
}

} // namespace

Time bounded_time(Time time) {
    return std::clamp<Time>(time, 0, Time{1} << 61);
}

void Intervals::add(Time start, std::int64_t length, std::uint64_t weight, const Interval::Key& key) {
    const Time end = bounded_time(std::min(start, bounded_time(start)) + bounded_time(length));
    rows_.push_back({bounded_time(start), end, weight, key});
    earliest_ = std::min(earliest_, rows_.back().start);
    latest_ = std::max(latest_, end);
    if (rows_.size() >= shrink_at_) {
        shrink();
        shrink_at_ = 2 * std::max(limit_, rows_.size());
    }
}

int Intervals::slot_bits_to_fit() const {
    // Two neighbours share a slot once it has as many bits as the highest one in which their starts differ.
    std::array<std::size_t, 64> merges_at{};
    for (std::size_t row = 1; row < rows_.size(); ++row) {
        if (rows_[row].key == rows_[row - 1].key) {
            ++merges_at[bits_in(rows_[row].start ^ rows_[row - 1].start)];
        }
    }
    constexpr int fewest_slots_bits = 7;
    const int widest = bits_in(latest_ - earliest_) - 1 - fewest_slots_bits;
    int bits = 1;
    std::size_t left = rows_.size() - merges_at[0] - merges_at[1];
    while (bits < slot_bits_ || (left > limit_ && bits < widest)) {
        left -= merges_at[++bits];
    }
    return bits;
}

bool Intervals::shrink() {
    if (rows_.size() <= limit_ && slot_bits_ == 0) {
        return true;
    }
    std::sort(rows_.begin(), rows_.end(),
              [](const Interval& a, const Interval& b) { return std::tie(a.key, a.start) < std::tie(b.key, b.start); });
    slot_bits_ = slot_bits_to_fit();
    std::size_t last = 0;
    for (std::size_t row = 1; row < rows_.size(); ++row) {
        const Interval& next = rows_[row];
        if (next.key == rows_[last].key && next.start >> slot_bits_ == rows_[last].start >> slot_bits_) {
            rows_[last].end = std::max(rows_[last].end, next.end);
            rows_[last].weight += next.weight;
        } else {
            rows_[++last] = next;
        }
    }
    rows_.resize(last + 1);
    return rows_.size() <= limit_;
}

} // namespace gharial::tools
