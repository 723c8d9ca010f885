#pragma once

// Reading the text of /proc and /sys, without allocation or locale.

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace gharial {

std::string_view trim(std::string_view text);

/// Each removes its result, and the separator after it, from the front of `text`.
std::string_view take_line(std::string_view& text);
std::string_view take_word(std::string_view& text);
std::string_view take_until(std::string_view& text, char separator);

/// The whole of `text`, less space around it, must be the number. Base 0 takes decimal, or hexadecimal after 0x.
std::optional<std::int64_t> to_integer(std::string_view text, int base = 10);
std::optional<std::uint64_t> to_unsigned(std::string_view text, int base = 10);
std::optional<double> to_real(std::string_view text); ///< finite numbers only

/// A kernel CPU list such as "0-3,8". Nothing if it is malformed.
std::optional<std::vector<int>> to_cpu_list(std::string_view text);

} // namespace gharial
