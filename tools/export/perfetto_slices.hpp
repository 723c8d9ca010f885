#pragma once

#include "tools/export/perfetto_tracks.hpp"

#include <queue>

namespace gharial::tools {

/// Lays out slices that come in any order. An end closes the latest slice on its track, so those that overlap need
/// tracks of their own; Perfetto shows tracks of one name and parent as one row.
class PerfettoSlices {
public:
    struct Row {
        TrackId parent = no_track;
        std::string name;
        bool nests = false; ///< a slice inside another is its child

        bool operator<(const Row& other) const {
            return std::tie(parent, name, nests) < std::tie(other.parent, other.name, other.nests);
        }
    };

    explicit PerfettoSlices(PerfettoTracks& tracks) : tracks_(tracks) {}

    void add(Row row, Time time, std::int64_t duration, ProtoMessage details);
    void flush();

private:
    struct Slice {
        Time begin;
        Time end;
        ProtoMessage details;
    };
    using Lane = std::pair<Time, TrackId>; ///< and from when it is free
    struct Layout {
        std::vector<Slice> waiting;
        Lane nested{before_start, no_track};
        std::priority_queue<Lane, std::vector<Lane>, std::greater<>> flat;
    };

    void write_nested(const Row& row, Layout& layout, const std::vector<Slice>& slices);
    void write_flat(const Row& row, Layout& layout, const Slice& slice);

    PerfettoTracks& tracks_;
    std::map<Row, Layout> rows_;
    std::size_t waiting_bytes_ = 0;
};

} // namespace gharial::tools
