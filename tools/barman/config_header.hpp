#pragma once

#include "tools/barman/config.hpp"

namespace gharial::tools::barman {

/// The text of barman_config.h: macros alone, which sdk/barman/barman_settings.h describes.
std::string config_header(const Config& config);

} // namespace gharial::tools::barman
