#pragma once

#include "tools/capture/decoder.hpp"

#include <functional>

namespace gharial::test {

using PieceSize = std::function<std::size_t()>;

inline std::size_t all_at_once() {
    return SIZE_MAX;
}

/// Each read gives at most `piece_size()` bytes.
class MemorySource final : public tools::ByteSource {
public:
    explicit MemorySource(std::string_view bytes, PieceSize piece_size = all_at_once)
        : rest_(bytes), piece_size_(std::move(piece_size)) {}

    std::size_t read(std::span<char> into) override {
        const std::size_t size = rest_.copy(into.data(), std::min(into.size(), piece_size_()));
        rest_.remove_prefix(size);
        return size;
    }
    std::string fault() const override { return ""; }

private:
    std::string_view rest_;
    PieceSize piece_size_;
};

/// A capture's frames in memory, read in the reader's two passes.
class MemoryCapture {
public:
    explicit MemoryCapture(std::string_view bytes, PieceSize piece_size = all_at_once)
        : bytes_(bytes), piece_size_(std::move(piece_size)) {
        decode({&index_}, tools::Depth::declarations);
    }

    tools::Outcome replay(const tools::Sinks& sinks) { return decode(sinks, tools::Depth::everything); }

private:
    tools::Outcome decode(const tools::Sinks& sinks, tools::Depth depth) {
        MemorySource source(bytes_, std::ref(piece_size_));
        return tools::decode_frames(source, index_, sinks, depth);
    }

    std::string_view bytes_;
    PieceSize piece_size_;
    tools::CaptureIndex index_;
};

} // namespace gharial::test
