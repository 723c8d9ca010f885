#pragma once

#include "tools/html/packed_data.hpp"
#include "tools/html/page_records.hpp"

#include <nlohmann/json_fwd.hpp>

namespace gharial::tools {

/// Adds the counters' points to `columns`, with times from `from`. Returns which of them belong to each chart's lines.
nlohmann::json add_charts(const Report& report, PageRecords& records, Time from, PackedColumns& columns);

} // namespace gharial::tools
