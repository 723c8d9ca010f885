#pragma once

#include "tools/export/perfetto_packets.hpp"
#include "tools/report/catalog.hpp"
#include "tools/trace/trace_event.hpp"

namespace gharial::tools {

/// The names of threads and processes. They go last in the file, because only then are all known.
class PerfettoThreads {
public:
    /// The catalog lacks the threads that only kernel events name.
    void add(const TraceEvent& event);
    void write(const Catalog& catalog, Time time, PacketWriter& packets) const;

private:
    std::map<std::int32_t, CatalogThread> traced_; ///< by tid
};

} // namespace gharial::tools
