#pragma once

#include "tools/report/counter_tally.hpp"
#include "tools/report/span_tally.hpp"
#include "tools/trace/trace_reader.hpp"

namespace gharial::tools {

/// Reads the kernel's events into the report, and into the other tallies, which must not be finished yet.
void tally_trace(TraceReader& reader, SessionTally& session, CounterTally& counters, SpanTally& spans, Report& report);

} // namespace gharial::tools
