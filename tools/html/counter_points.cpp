#include "tools/html/counter_points.hpp"

#include "tools/html/intervals.hpp"

#include <algorithm>
#include <cmath>

namespace gharial::tools {

void CounterPoints::Slice::hold_until(Time time) {
    if (!std::isnan(latest) && time > last) {
        sum += latest * static_cast<double>(time - last);
        known += static_cast<double>(time - last);
    }
}

void CounterPoints::Slice::append(const Slice& later, bool is_level) {
    if (is_level) {
        hold_until(later.first);
    }
    last = std::max(last, later.last);
    latest = later.latest;
    low = std::fmin(low, later.low);
    high = std::fmax(high, later.high);
    sum += later.sum;
    known += later.known;
    has_gap = has_gap || later.has_gap;
}

void CounterPoints::Line::sort() {
    const auto by_time = [](const Slice& a, const Slice& b) { return a.first < b.first; };
    if (!std::is_sorted(slices.begin(), slices.end(), by_time)) {
        std::stable_sort(slices.begin(), slices.end(), by_time);
    }
}

void CounterPoints::Line::shrink(std::size_t most) {
    sort();
    // Doubling keeps the slots of earlier rounds whole.
    const Time length = slices.back().first - slices.front().first;
    for (slot = std::max<Time>(slot, 1); length / slot + 2 > static_cast<Time>(most);) {
        slot *= 2;
    }
    std::vector<Slice> merged;
    for (const Slice& slice : slices) {
        if (!merged.empty() && merged.back().first / slot == slice.first / slot) {
            merged.back().append(slice, is_level);
        } else {
            merged.push_back(slice);
        }
    }
    slices = std::move(merged);
}

std::vector<ChartPoint> CounterPoints::Line::points() const {
    std::vector<ChartPoint> result;
    for (std::size_t index = 0; index < slices.size(); ++index) {
        Slice slice = slices[index];
        if (!is_level) {
            const double amount = std::isnan(slice.low) ? slice.low : slice.sum;
            result.push_back({slice.last, amount, amount, amount, slice.has_gap});
            continue;
        }
        const bool is_followed = index + 1 < slices.size() && slices[index + 1].first - slice.last <= slot;
        if (is_followed) {
            slice.hold_until(slices[index + 1].first);
        }
        if (slice.known > 0) {
            result.push_back({slice.first, slice.sum / slice.known, slice.low, slice.high, slice.has_gap});
        }
        // What holds through a quiet time is the last value, and not the mean.
        if (!is_followed || slice.known == 0) {
            result.push_back({slice.last, slice.latest, slice.latest, slice.latest, std::isnan(slice.latest)});
        }
    }
    return result;
}

void CounterPoints::add(const ValuePlace& place, double value, bool is_level) {
    const bool is_gap = !std::isfinite(value);
    const double kept = is_gap ? std::nan("") : value;
    const Time time = bounded_time(place.time);
    Line& line = lines_[{place.key, place.instance, place.is_of_event ? 0 : place.task}];
    line.is_level = is_level;
    line.slices.push_back({time, time, kept, kept, kept, is_level || is_gap ? 0 : value, 0, is_gap});
    if (++count_ >= shrink_at_) {
        shrink();
        shrink_at_ = 2 * std::max(limit_, count_);
    }
}

void CounterPoints::shrink() {
    constexpr std::size_t fewest = 32;
    std::vector<Line*> by_size;
    for (auto& entry : lines_) {
        by_size.push_back(&entry.second);
    }
    std::stable_sort(by_size.begin(), by_size.end(),
                     [](Line* a, Line* b) { return a->slices.size() < b->slices.size(); });
    // Each has an equal share of what the shorter ones left.
    count_ = 0;
    std::size_t promised = 0;
    for (std::size_t index = 0; index < by_size.size(); ++index) {
        Line& line = *by_size[index];
        const std::size_t share = std::max((limit_ - std::min(promised, limit_)) / (by_size.size() - index), fewest);
        promised += std::min(share, line.slices.size());
        if (line.slices.size() > share || line.slot != 0) {
            line.shrink(share);
            has_merged_ = true;
        }
        count_ += line.slices.size();
    }
}

void CounterPoints::share_gaps() {
    for (auto shared = lines_.begin(); shared != lines_.end();) {
        const std::vector<Slice>& gaps = shared->second.slices;
        const bool is_for_all =
            shared->first.instance == all_instances &&
            std::all_of(gaps.begin(), gaps.end(), [](const Slice& gap) { return std::isnan(gap.low); });
        bool is_given = false;
        for (auto other = std::next(shared);
             is_for_all && other != lines_.end() && other->first.key == shared->first.key; ++other) {
            other->second.slices.insert(other->second.slices.end(), gaps.begin(), gaps.end());
            is_given = true;
        }
        shared = is_given ? lines_.erase(shared) : std::next(shared);
    }
}

std::map<CounterPoints::Owner, std::vector<ChartPoint>> CounterPoints::finish() {
    share_gaps();
    shrink();
    std::map<Owner, std::vector<ChartPoint>> result;
    for (auto& [owner, line] : lines_) {
        line.sort();
        result[owner] = line.points();
    }
    return result;
}

} // namespace gharial::tools
