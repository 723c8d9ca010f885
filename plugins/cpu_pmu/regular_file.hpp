#pragma once

#include <gharial/files.hpp>

#include <sys/stat.h>

namespace gharial::cpu {

struct RegularFile {
    File file;
    std::uint64_t size;
    uid_t owner;
    nlink_t names;
};

/// Nothing for a device, a pipe or the like, which is not even opened: a recorded process chooses these paths.
/// `flags` may be O_NOFOLLOW.
std::optional<RegularFile> open_regular_file(const Host& host, const std::string& path, int flags = 0);

/// A path to what is open, whatever has become of its name.
std::string path_to(const File& file);

} // namespace gharial::cpu
