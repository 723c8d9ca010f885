#pragma once

#include "core/base/text.hpp"

#include <algorithm>

namespace gharial::tools {

/// core::printable, but quick for the ASCII that nearly all names are.
inline std::string plain_text(std::string_view text) {
    const auto is_plain = [](char letter) { return letter >= ' ' && letter <= '~'; };
    return std::all_of(text.begin(), text.end(), is_plain) ? std::string(text) : core::printable(text);
}

} // namespace gharial::tools
