#pragma once

#include "tools/report/analyse.hpp"

namespace gharial::tools {

struct ExportRequest {
    std::string capture;
    std::string output;
    AnalysisOptions analysis;
    bool off_cpu = false;
    std::string table; ///< empty for the default
};

/// What the reader of an export must be told: the report's warnings, and each provider's losses.
std::vector<std::string> caveats_of(const Report& report);

/// Throws an Error if the capture has no off-CPU time.
void require_off_cpu(const Report& report, const std::string& capture);

} // namespace gharial::tools
