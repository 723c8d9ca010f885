#pragma once

#include "tools/report/filters.hpp"
#include "tools/report/report.hpp"
#include "tools/symbols/symbol_options.hpp"

namespace gharial::tools {

class Observer;

struct AnalysisOptions {
    SymbolOptions symbols;
    std::string event; ///< a glob that chooses among several sampled events, or empty
    Filters filters;
    bool with_lines = false; ///< fills Report::lines
};

/// Reads a capture into figures, and tells `observer` each record that they count. Throws an Error if it is not a
/// capture, or a filter matches nothing. One that is damaged gives what it can.
Report analyse(const std::string& directory, const AnalysisOptions& options, Observer* observer = nullptr);

} // namespace gharial::tools
