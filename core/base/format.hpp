#pragma once

#include <fmt/core.h>

#include <string>

namespace gharial::core {

std::string format_erased(fmt::string_view pattern, fmt::format_args arguments);

/// fmt::format, with fmt's body compiled in one file instead of every file that formats.
template <typename... Arguments>
std::string formatted(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
    return format_erased(pattern, fmt::make_format_args(arguments...));
}

} // namespace gharial::core
