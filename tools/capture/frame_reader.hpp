#pragma once

#include "core/apc/perf_unfolder.hpp"
#include "tools/capture/byte_source.hpp"

#include <optional>
#include <string_view>
#include <vector>

namespace gharial::tools {

struct RawFrame {
    std::string_view bytes; ///< holds until the next frame is read
    bool whole = true;      ///< false: the data ended inside it
};

/// Splits bytes into frames, holding about one in memory. Folded perf data comes out as APC's own.
class FrameReader {
public:
    /// Several times the largest kallsyms, which gatord sends as one frame.
    static constexpr std::uint32_t longest_frame = 128U << 20U;

    explicit FrameReader(ByteSource& source) : source_(source) {}

    /// Nothing at the end. Throws Malformed at a length that no frame can have, or a damaged folded frame.
    std::optional<RawFrame> next();

    /// Where the latest frame began or, after the last, where the data ends.
    std::uint64_t offset() const { return offset_; }

private:
    std::string_view peek(std::size_t size);

    ByteSource& source_;
    std::vector<char> buffer_;
    std::size_t begin_ = 0;
    std::size_t end_ = 0;
    std::size_t frame_size_ = 0;
    std::uint64_t offset_ = 0;
    std::optional<core::PerfUnfolder> unfolder_;
};

} // namespace gharial::tools
