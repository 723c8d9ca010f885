#pragma once

#include "tools/export/request.hpp"

namespace gharial::tools {

/// Each returns the warnings.
std::vector<std::string> export_folded(const ExportRequest& request);
std::vector<std::string> export_svg(const ExportRequest& request);

} // namespace gharial::tools
