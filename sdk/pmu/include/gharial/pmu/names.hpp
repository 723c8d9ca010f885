#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gharial::pmu {

/// With `_` for everything but letters and digits, so that it can stand in a counter's name and in a formula.
std::string to_name(std::string_view text);

/// "0x1f".
std::string to_hex(std::uint64_t value);

/// ASCII only. Counters' names match whatever their case.
std::string lower(std::string_view text);
std::string upper(std::string_view text);
bool same_name(std::string_view a, std::string_view b);
bool is_name_character(char c);

/// For messages: in quotes, and cut short if it is long.
std::string quote(std::string_view text);

} // namespace gharial::pmu
