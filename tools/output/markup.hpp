#pragma once

#include <string>
#include <string_view>

namespace gharial::tools {

/// For the content of an HTML or XML element, and not for an attribute.
inline std::string markup_escaped(std::string_view text) {
    std::string result;
    for (const char letter : text) {
        switch (letter) {
        case '&': result += "&amp;"; break;
        case '<': result += "&lt;"; break;
        case '>': result += "&gt;"; break;
        default: result += letter;
        }
    }
    return result;
}

} // namespace gharial::tools
