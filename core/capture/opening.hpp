#pragma once

#include "core/capture/counter_plan.hpp"
#include "core/capture/intake.hpp"

namespace gharial::core {

/// The processes to record.
struct Targets {
    std::vector<std::int32_t> pids;
    bool system_wide = false;
    bool launched = false; ///< the first pid is the user's command
};

struct OpenProvider {
    Provider* provider;
    std::uint64_t ring_bytes;
    std::size_t cpu_count;
    std::uint64_t time;
    std::vector<Intake::Counter> counters;
};

struct Opening {
    std::vector<OpenProvider> providers;
    CaptureInfo info;
    std::uint64_t store_bytes = 0; ///< for a one-shot capture or the flight recorder
};

/// Opens, side by side, each provider that the plan needs, and gives keys to the counters that they take.
Opening open_providers(Registry& registry, const std::vector<PlannedCounter>& plan, const Session& session,
                       const Board& board, const Targets& targets, Notes& notes);

} // namespace gharial::core
