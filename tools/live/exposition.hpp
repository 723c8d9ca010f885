#pragma once

#include "tools/live/live_capture.hpp"

namespace gharial::tools {

/// The page that Prometheus scrapes, in its text format 0.0.4. `live` is null while the agent is away.
std::string exposition(const LiveCapture* live, std::uint64_t connections);

} // namespace gharial::tools
