#pragma once

#include <cstdint>

namespace gharial::tools {

/// Why a stack has no more frames.
enum class StackEnd : std::uint8_t {
    whole,       ///< as far as can be told
    depth_limit, ///< the kernel's walk stopped at its limit
    stack_copy,  ///< the next frame lies beyond the bytes that the sample copied
    no_rule,     ///< nothing says where the caller is
};

} // namespace gharial::tools
