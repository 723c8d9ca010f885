#pragma once

#include "tools/capture/capture_index.hpp"

namespace gharial::tools {

/// A frame of the samples or values that precede the damage in `frame`; empty if there are none. Neither has its
/// length in front.
std::string salvage_frame(std::string_view frame, const CaptureIndex& index);

} // namespace gharial::tools
