#pragma once

// The directory that stands in for a machine's files. Failures throw std::system_error.

#include <string>

namespace gharial::testing {

std::string make_fake_root();
void write_fake_file(const std::string& root, const std::string& path, const std::string& text);
void remove_fake_root(const std::string& root) noexcept;

} // namespace gharial::testing
