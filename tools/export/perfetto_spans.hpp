#pragma once

#include "tools/export/perfetto_slices.hpp"
#include "tools/report/observer.hpp"

namespace gharial::tools {

/// Chooses the row, category and arguments of all that has a duration.
class PerfettoSpans {
public:
    PerfettoSpans(PacketWriter& packets, PerfettoTracks& tracks, const Catalog& catalog)
        : packets_(packets), tracks_(tracks), catalog_(catalog), slices_(tracks) {}

    void add(const Span& span);
    void add(const Marker& marker, std::optional<ThreadId> thread);
    void add(const OffCpuWait& wait);
    void add(const PowerOff& interval);
    void finish() { slices_.flush(); }

private:
    PerfettoSlices::Row row_of(const Span& span);
    PerfettoSlices::Row row_on_thread(Task task, std::optional<std::int32_t> cpu, std::string_view name);
    TrackId group_of(std::string_view provider) { return tracks_.group(provider.empty() ? "spans" : provider); }

    PacketWriter& packets_;
    PerfettoTracks& tracks_;
    const Catalog& catalog_;
    PerfettoSlices slices_;
    std::map<TrackId, TrackId> marker_tracks_; ///< by parent
    std::set<StackId> sent_stacks_;
};

} // namespace gharial::tools
