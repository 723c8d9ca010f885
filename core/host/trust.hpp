#pragma once

#include <string>

namespace gharial::core {

/// The file to load for `path`, with links followed. Throws Error if another user could have replaced it.
/// Whoever can replace `agent`, this program's file, gains nothing by replacing a plugin, and so is trusted.
std::string trusted_plugin_path(const std::string& path, const std::string& agent);

} // namespace gharial::core
