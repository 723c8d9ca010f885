#pragma once

#include "core/base/unique_fd.hpp"

#include <cstdint>
#include <span>
#include <string>

namespace gharial::tools {

/// A file that is safe to read. A capture can name a FIFO, which blocks, or a device, which acts when opened.
class RegularFile {
public:
    /// Throws an Error for anything else.
    explicit RegularFile(std::string path);

    const std::string& path() const { return path_; }
    int descriptor() const { return fd_.get(); }
    std::uint64_t size() const { return size_; }

    /// Stops at size(), so every pass over a file that is still growing sees the same bytes. 0 at the end.
    std::size_t read(std::uint64_t offset, std::span<char> into) const;

private:
    std::string path_;
    core::UniqueFd fd_;
    std::uint64_t size_ = 0;
};

} // namespace gharial::tools
