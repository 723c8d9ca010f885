#pragma once

#include "tools/report/report.hpp"
#include "tools/symbols/symbol_options.hpp"

namespace gharial::tools {

/// Reads a capture into figures. Throws an Error if it is not a capture; one that is damaged gives what it can.
Report analyse(const std::string& directory, const SymbolOptions& symbols, bool with_lines);

} // namespace gharial::tools
