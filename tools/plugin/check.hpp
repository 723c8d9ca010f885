#pragma once

#include "core/config/session.hpp"
#include "tools/plugin/file_checks.hpp"

namespace gharial::tools::plugin {

struct CheckOptions {
    LibcFloor floor;
    bool may_run = true;
    core::Settings settings;
    std::string root;
};

/// A finding for each check, whatever the plugin does. Throws Error if the file is not a shared object.
Findings check_plugin(const std::string& path, const CheckOptions& options);

} // namespace gharial::tools::plugin
