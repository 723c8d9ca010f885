#pragma once

#include "core/cli/arguments.hpp"
#include "tools/symbols/symbol_options.hpp"

#include <cstdint>

namespace gharial::tools {

struct TopOptions {
    double interval_seconds = 1;
    std::uint64_t iterations = 0; ///< 0: no limit
    bool batch = false;
    bool instances = false;
    std::string filter;
    std::size_t batch_functions = 20; ///< 0: all
    std::size_t batch_width = 100;
    SymbolOptions symbols;
};

/// Until the user quits or the target ends. `arguments` are those of a recording. Throws Error.
void show_top(const core::Arguments& arguments, const TopOptions& options);

} // namespace gharial::tools
