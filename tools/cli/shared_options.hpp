#pragma once

// What the commands that read captures have in common.

#include "tools/report/analyse.hpp"

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
}

namespace gharial::tools {

/// --debug-dir, --sysroot, --vmlinux and --no-inline. Also heeds DEBUGINFOD_URLS.
void add_symbol_options(CLI::App& verb, SymbolOptions& symbols);

/// --from, --to, --process, --thread, --cpu and --during.
void add_filter_options(CLI::App& verb, Filters& filters);

/// Both of those, and --event.
void add_analysis_options(CLI::App& verb, AnalysisOptions& options);

void add_top_option(CLI::App& verb, std::size_t& rows);

/// Takes the whole command line. False if it asked for help, which has then been printed. Throws UsageError.
bool parse_command(CLI::App& verb, int argc, char** argv);

/// The columns of the terminal on standard output, or `otherwise` in a pipe.
std::size_t output_width(std::size_t otherwise);

} // namespace gharial::tools
