#pragma once

#include "tools/capture/decoder.hpp"

#include <functional>

namespace gharial::test {

/// A capture's frames in memory, read in the reader's two passes.
class MemoryCapture {
public:
    using PieceSize = std::function<std::size_t()>;

    /// Each read gives at most `piece_size()` bytes.
    explicit MemoryCapture(
        std::string_view bytes, PieceSize piece_size = [] { return SIZE_MAX; })
        : bytes_(bytes), piece_size_(std::move(piece_size)) {
        decode({&index_}, tools::Depth::declarations);
    }

    tools::Outcome replay(const tools::Sinks& sinks) { return decode(sinks, tools::Depth::everything); }

private:
    struct Pieces : tools::ByteSource {
        Pieces(std::string_view bytes, const PieceSize& size) : rest(bytes), piece_size(size) {}

        std::size_t read(std::span<char> into) override {
            const std::size_t size = rest.copy(into.data(), std::min(into.size(), piece_size()));
            rest.remove_prefix(size);
            return size;
        }
        std::string fault() const override { return ""; }

        std::string_view rest;
        const PieceSize& piece_size;
    };

    tools::Outcome decode(const tools::Sinks& sinks, tools::Depth depth) {
        Pieces source(bytes_, piece_size_);
        return tools::decode_frames(source, index_, sinks, depth);
    }

    std::string_view bytes_;
    PieceSize piece_size_;
    tools::CaptureIndex index_;
};

} // namespace gharial::test
