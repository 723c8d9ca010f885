#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gharial::core {

/// Returns 0 or an errno value.
int write_all(int fd, std::string_view data);

/// A small file of the kernel's. Nothing, with errno set, if it cannot be read.
std::optional<std::string> read_kernel_file(const std::string& path);

/// The names in a directory, sorted. Nothing, with errno set, if it cannot be read.
std::optional<std::vector<std::string>> names_in(const std::string& directory);

/// With every link followed. Nothing, with errno set, if it does not exist.
std::optional<std::string> real_path(const std::string& path);

/// "/a/b" gives "/a", "/a" gives "/", and "a" gives ".".
std::string parent_of(const std::string& path);

} // namespace gharial::core
