#include "tools/export/perfetto_slices.hpp"

#include <utility>

namespace gharial::tools {

void PerfettoSlices::add(Row row, Time time, std::int64_t duration, ProtoMessage details) {
    constexpr std::size_t most_waiting_bytes = std::size_t{16} << 20U;
    waiting_bytes_ += sizeof(Slice) + details.bytes().size();
    rows_[std::move(row)].waiting.push_back(
        {time, time_after(time, std::max<std::int64_t>(duration, 0)), std::move(details)});
    if (waiting_bytes_ >= most_waiting_bytes) {
        flush();
    }
}

void PerfettoSlices::flush() {
    for (auto& [row, layout] : rows_) {
        // A call comes when it returns, so of two with the same times the later is the caller.
        std::vector<Slice> slices = std::exchange(layout.waiting, {});
        std::reverse(slices.begin(), slices.end());
        std::stable_sort(slices.begin(), slices.end(), [](const Slice& a, const Slice& b) {
            return std::tie(a.begin, b.end) < std::tie(b.begin, a.end);
        });
        if (row.nests) {
            write_nested(row, layout, slices);
            continue;
        }
        for (const Slice& slice : slices) {
            write_flat(row, layout, slice);
        }
    }
    waiting_bytes_ = 0;
}

// Events of one time keep the file's order, so they are written in the order in which they must be read.
void PerfettoSlices::write_nested(const Row& row, Layout& layout, const std::vector<Slice>& slices) {
    Lane& lane = layout.nested;
    std::vector<Time> open_ends;
    const auto close_until = [&](Time time) {
        for (; !open_ends.empty() && open_ends.back() <= time; open_ends.pop_back()) {
            tracks_.end(lane.second, open_ends.back());
            lane.first = open_ends.back();
        }
    };
    for (const Slice& slice : slices) {
        close_until(slice.begin);
        if (slice.begin < lane.first || (!open_ends.empty() && slice.end > open_ends.back())) {
            write_flat(row, layout, slice);
            continue;
        }
        lane.second = lane.second != no_track ? lane.second : tracks_.add(row.parent, row.name);
        tracks_.begin(lane.second, slice.begin, slice.details);
        open_ends.push_back(slice.end);
    }
    close_until(std::numeric_limits<Time>::max());
}

void PerfettoSlices::write_flat(const Row& row, Layout& layout, const Slice& slice) {
    const bool has_free_lane = !layout.flat.empty() && layout.flat.top().first <= slice.begin;
    const TrackId track = has_free_lane ? layout.flat.top().second : tracks_.add(row.parent, row.name);
    if (has_free_lane) {
        layout.flat.pop();
    }
    tracks_.begin(track, slice.begin, slice.details);
    tracks_.end(track, slice.end);
    layout.flat.emplace(slice.end, track);
}

} // namespace gharial::tools
