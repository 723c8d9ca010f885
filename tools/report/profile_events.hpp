#pragma once

#include "tools/report/event_tally.hpp"

namespace gharial::tools {

/// The keys of the events whose samples make the profile: those that `pattern` matches, or if it is empty the first
/// sampled event, on every cluster. Names them in the report. Throws Error if the pattern matches none.
std::set<std::int32_t> choose_profile_events(const CaptureIndex& index, const EventTally& names,
                                             const std::string& pattern, Report& report);

} // namespace gharial::tools
