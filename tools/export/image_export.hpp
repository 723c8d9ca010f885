#pragma once

#include "tools/export/request.hpp"

namespace gharial::tools {

/// The images that programs sent, as the files of a new directory. Returns the warnings.
std::vector<std::string> export_images(const ExportRequest& request);

} // namespace gharial::tools
