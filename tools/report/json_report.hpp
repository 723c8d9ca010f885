#pragma once

#include "tools/report/report.hpp"

namespace gharial::tools {

std::string json_report(const Report& report);

} // namespace gharial::tools
