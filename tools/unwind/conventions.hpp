#pragma once

// Rules that follow from an architecture's conventions, for code that has no tables.

#include "tools/unwind/frame_rule.hpp"

namespace gharial::tools {

/// For code that has not touched the stack since it was called.
FrameRule frameless_rule(const Architecture& architecture);

/// For a frame pointer that points at the caller's and a return address.
FrameRule frame_pointer_rule(const Architecture& architecture);

/// For the trampoline that an arm64 signal handler returns to.
FrameRule arm64_signal_rule();

} // namespace gharial::tools
