#pragma once

#include "tools/export/request.hpp"

namespace gharial::tools {

/// What --table takes. The first is the default.
std::vector<std::string> csv_tables();

/// Returns the warnings.
std::vector<std::string> export_csv(const ExportRequest& request);

} // namespace gharial::tools
