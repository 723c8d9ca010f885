#pragma once

#include "tools/html/page_records.hpp"

namespace gharial::tools {

/// What the page's scripts read; page/types.js describes it. It uses the records up.
std::string page_data(const std::string& title, const Report& report, PageRecords& records);

} // namespace gharial::tools
