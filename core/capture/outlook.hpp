#pragma once

// What is known of a capture before any provider opens.

#include "core/capture/counter_plan.hpp"

namespace gharial::core {

using CounterKeys = std::map<std::string, std::int32_t>; ///< by name

/// With no keys yet. If some were promised, a counter that has none is refused.
CaptureInfo describe_plan(const Registry& registry, const std::vector<PlannedCounter>& plan, const Session& session,
                          const std::optional<CounterKeys>& promised);

/// To each counter that is not refused.
void give_keys(CaptureInfo& info, const std::optional<CounterKeys>& promised);

/// The capture that the session gives if the providers take all that they offer. A client asks for this before it
/// starts one, and is not told again. Throws Error.
CaptureInfo foresee_capture(const Registry& registry, const Session& session, Notes& notes);

CounterKeys keys_of(const CaptureInfo& info);

} // namespace gharial::core
