#pragma once

#include <string>
#include <string_view>

namespace gharial::tools {

/// perf keeps at most this many bytes of an id.
constexpr std::size_t longest_recorded_build_id = 20;

std::string hexadecimal(std::string_view bytes);

/// Both are raw bytes.
bool same_build_id(std::string_view recorded, std::string_view actual);

} // namespace gharial::tools
