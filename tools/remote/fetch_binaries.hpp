#pragma once

#include "core/apc/capture_directory.hpp"
#include "tools/remote/shell.hpp"

namespace gharial::tools {

/// Copies the files that a finished capture needs for its symbols into its binaries folder. The capture stands without
/// them, so every failure is only a warning.
void fetch_binaries(const Shell& shell, const core::CaptureDirectory& directory);

} // namespace gharial::tools
