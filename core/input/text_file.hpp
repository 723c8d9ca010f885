#pragma once

#include <cstddef>
#include <string>

namespace gharial::core {

constexpr std::size_t largest_user_file = std::size_t{16} << 20;

/// A user's file or pipe as UTF-8, with "\n" line ends and no BOM. Throws Error for one that cannot be read, or is
/// empty, too large or not text.
std::string read_text_file(const std::string& path);

} // namespace gharial::core
