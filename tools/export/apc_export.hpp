#pragma once

#include "tools/export/request.hpp"

namespace gharial::tools {

/// A new capture with only what gatord writes. Returns the warnings.
std::vector<std::string> export_apc(const ExportRequest& request);

} // namespace gharial::tools
