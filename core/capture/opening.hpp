#pragma once

#include "core/capture/intake.hpp"
#include "core/capture/outlook.hpp"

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
    std::vector<UniqueFd> locks;   ///< of providers that one capture has at a time
};

/// Opens, side by side, each provider that the plan needs, and gives keys to the counters that they take: those that
/// were promised, if a client has been told any.
Opening open_providers(Registry& registry, const std::vector<PlannedCounter>& plan, const Session& session,
                       const Board& board, const Targets& targets, Notes& notes,
                       const std::optional<CounterKeys>& promised = std::nullopt);

} // namespace gharial::core
