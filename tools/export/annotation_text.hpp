#pragma once

#include "core/base/format.hpp"
#include "tools/annotate/annotations.hpp"

namespace gharial::tools {

/// "#ff8000", or nothing.
inline std::string colour_text(Colour colour) {
    return colour ? core::formatted("#{:06x}", *colour) : std::string();
}

/// "3 4".
inline std::string job_list_text(std::span<const std::uint64_t> ids) {
    std::string text;
    for (const std::uint64_t id : ids) {
        text += (text.empty() ? "" : " ") + std::to_string(id);
    }
    return text;
}

} // namespace gharial::tools
