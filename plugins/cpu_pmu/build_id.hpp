#pragma once

#include <gharial/files.hpp>

#include <string>
#include <vector>

namespace gharial::cpu {

/// The GNU build id of an ELF file of either width. Empty if it has none, or is not such a file.
/// Only a regular file is opened.
std::vector<std::uint8_t> read_build_id(const Host& host, const std::string& path);
std::vector<std::uint8_t> read_build_id(const Host& host, const File& file);

} // namespace gharial::cpu
