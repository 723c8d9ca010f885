#pragma once

#include "core/apc/capture_info.hpp"
#include "core/apc/frame_buffer.hpp"

namespace gharial::core {

/// A capture that was made elsewhere gives the date of its start in this attribute, in ns, and its own `uname`.
constexpr const char* imported_date_attribute = "imported.date_ns";

/// The summary frame and the core names, for a capture whose clock starts at `start`, now or in the past.
void write_summary(FrameBuffer& out, const CaptureInfo& info, std::uint64_t start);

} // namespace gharial::core
