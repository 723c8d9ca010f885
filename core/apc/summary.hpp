#pragma once

#include "core/apc/capture_info.hpp"
#include "core/apc/frame_buffer.hpp"

namespace gharial::core {

/// The summary frame and the core names, for a capture whose clock starts at `start`, now or in the past.
void write_summary(FrameBuffer& out, const CaptureInfo& info, std::uint64_t start);

} // namespace gharial::core
