#pragma once

#include "tools/report/counter_tally.hpp"
#include "tools/report/session_tally.hpp"
#include "tools/report/span_tally.hpp"
#include "tools/trace/trace_reader.hpp"

namespace gharial::tools {

/// The tallies that kernel events add to. They must not be finished yet.
struct TraceTallies {
    SessionTally& session;
    CounterTally& counters;
    SpanTally& spans;
    std::vector<TraceSink*> others; ///< they get every event, whatever the filters
};

/// Reads the kernel's events into the report and the tallies.
void tally_trace(const TallyContext& context, TraceReader& reader, const TraceTallies& tallies, Report& report);

} // namespace gharial::tools
