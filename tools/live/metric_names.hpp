#pragma once

#include "tools/live/live_counters.hpp"

namespace gharial::tools {

struct MetricName {
    std::string text;
    double scale = 1; ///< from the counter's units to the base unit in the name
};

/// Valid, distinct names for Prometheus, by key. None is in `reserved`.
std::map<std::int32_t, MetricName> metric_names(const std::map<std::int32_t, LiveCounter>& counters,
                                                std::set<std::string> reserved);

} // namespace gharial::tools
