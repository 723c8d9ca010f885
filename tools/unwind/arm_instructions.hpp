#pragma once

#include "tools/unwind/frame_rule.hpp"

namespace gharial::tools {

/// The effect of a run of the unwinding instructions of Arm's exception handling ABI. Nothing if they refuse to unwind,
/// or are malformed.
std::optional<FrameRule> arm_instructions_rule(std::string_view instructions);

} // namespace gharial::tools
