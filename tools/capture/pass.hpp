#pragma once

#include "tools/capture/capture_index.hpp"
#include "tools/capture/sink.hpp"

#include <algorithm>

namespace gharial::tools {

/// How much a pass decodes. Each level adds to the one before, and costs more.
enum class Depth {
    declarations, ///< the summary, perf attributes and gharial's own stream
    processes,    ///< perf's maps, names and forks
    everything,
};

/// What the decoders of each kind of frame share during one pass over the file.
struct Pass {
    const CaptureIndex& index;
    const Sinks& sinks;
    Depth depth;

    Time latest = 0;
    std::uint64_t unowned_records = 0; ///< perf records of an event that was never declared

    Time saw(Time time) {
        latest = std::max(latest, time);
        return time;
    }
};

} // namespace gharial::tools
