#pragma once

#include "tools/process/processes.hpp"

namespace gharial::tools {

/// The files that a capture's stacks may pass through and that it does not hold, the most sampled first. Throws Error.
std::vector<MappedFile> sampled_files(const std::string& capture_directory);

} // namespace gharial::tools
