#pragma once

#include "tools/capture/capture_index.hpp"
#include "tools/export/perfetto_tracks.hpp"
#include "tools/report/catalog.hpp"
#include "tools/report/report.hpp"

namespace gharial::tools {

/// A track for each counter and instance, and for each task where the values are the task's own.
class PerfettoCounters {
public:
    PerfettoCounters(PerfettoTracks& tracks, const Catalog& catalog, const CaptureIndex& index)
        : tracks_(tracks), catalog_(catalog), index_(index) {}

    void add(const ValuePlace& place, const Number& value);
    /// Once it is known which counters have several instances, and what their tasks are called.
    void finish(const std::vector<CounterFigures>& counters);

private:
    using Source = std::tuple<std::int32_t, std::int32_t, std::int32_t>; ///< key, instance and task

    TrackId group_of(const CatalogCounter& counter);
    std::string name_of(const Source& source, const CounterFigures* figures) const;

    PerfettoTracks& tracks_;
    const Catalog& catalog_;
    const CaptureIndex& index_;
    std::map<Source, TrackId> sources_;
};

} // namespace gharial::tools
