#pragma once

#include "tools/report/report.hpp"
#include "tools/symbols/symbol_options.hpp"

namespace gharial::tools {

/// Reads a capture into figures. Throws an Error if it is not a capture; one that is damaged gives what it can.
/// `event` is a glob that chooses among several sampled events, or empty.
Report analyse(const std::string& directory, const SymbolOptions& symbols, const std::string& event, bool with_lines);

} // namespace gharial::tools
