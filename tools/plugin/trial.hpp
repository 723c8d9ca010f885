#pragma once

#include "tools/plugin/check.hpp"
#include "tools/plugin/supervisor.hpp"

namespace gharial::tools::plugin {

struct Subject {
    std::string path; ///< absolute
    std::string name;
    std::vector<std::string> loose_imports;
};

/// Loads the plugin into this process, as the agent would, and makes every check that needs it to run.
void run_trial(const Subject& subject, const CheckOptions& options, Reporter& reporter);

} // namespace gharial::tools::plugin
