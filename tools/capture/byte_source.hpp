#pragma once

#include "tools/capture/regular_file.hpp"

#include <memory>

namespace gharial::tools {

/// The bytes of a capture's frames, from the start.
class ByteSource {
public:
    virtual ~ByteSource() = default;

    /// 0 at the end.
    virtual std::size_t read(std::span<char> into) = 0;

    /// Why the bytes ended early; empty if they did not.
    virtual std::string fault() const = 0;
};

/// `file` must outlive the result.
std::unique_ptr<ByteSource> plain_bytes(const RegularFile& file);
std::unique_ptr<ByteSource> zstd_bytes(const RegularFile& file);

} // namespace gharial::tools
