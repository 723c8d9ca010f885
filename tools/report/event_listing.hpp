#pragma once

#include "tools/report/filters.hpp"

#include <string>
#include <vector>

namespace gharial::tools {

/// Writes a capture's kernel events to standard output as it decodes them, and returns the warnings. `patterns` is
/// globs between commas, for "group/event" or the bare name; empty for all. Throws an Error if it is not a capture.
std::vector<std::string> list_events(const std::string& directory, const std::string& patterns, const Filters& filters,
                                     bool as_json);

} // namespace gharial::tools
