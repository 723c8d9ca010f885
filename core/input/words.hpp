#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gharial::core {

/// A user's text for a message: in quotes, printable, and cut short if it is long.
std::string in_quotes(std::string_view text);

/// yes, true, on or 1; no, false, off or 0; in any letter case.
std::optional<bool> to_boolean(std::string_view text);

} // namespace gharial::core
