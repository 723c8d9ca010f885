#pragma once

#include "tools/report/analyse.hpp"

namespace gharial::tools {

/// Writes the capture's page to `path`, and returns the figures of the same pass. Throws an Error on failure, and
/// then leaves a file that was there as it was.
Report write_html_report(const std::string& capture, const AnalysisOptions& options, const std::string& path);

} // namespace gharial::tools
