#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gharial::core {

/// ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);
bool equal_ignoring_case(std::string_view left, std::string_view right);

std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// The candidate that takes the fewest edits to reach, ignoring case; nothing if there is none.
std::optional<std::string> nearest(std::string_view word, const std::vector<std::string>& candidates);

/// Text that is safe on a terminal and in XML: control codes and invalid UTF-8 become \xNN.
std::string printable(std::string_view text);

/// A JSON string with its quotes. Invalid UTF-8 becomes U+FFFD.
std::string json_string(std::string_view text);

/// "512 B", "1.5 MiB".
std::string byte_size_text(unsigned long long bytes);

} // namespace gharial::core
