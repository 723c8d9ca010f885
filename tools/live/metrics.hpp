#pragma once

#include "core/cli/arguments.hpp"

namespace gharial::tools {

struct MetricsOptions {
    std::vector<std::string> listen;
    std::size_t most_tasks = 1000;
};

/// Until a signal. `arguments` are those of a recording. Throws Error.
void serve_metrics(const core::Arguments& arguments, const MetricsOptions& options);

} // namespace gharial::tools
