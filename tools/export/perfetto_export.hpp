#pragma once

#include "tools/export/request.hpp"

namespace gharial::tools {

/// Returns the warnings.
std::vector<std::string> export_perfetto(const ExportRequest& request);

} // namespace gharial::tools
