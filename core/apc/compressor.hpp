#pragma once

#include "core/apc/condenser.hpp"
#include "core/apc/frame_sink.hpp"

#include <memory>

struct ZSTD_CCtx_s;

namespace gharial::core {

/// Frames in, the bytes of a compressed data file out.
class Compressor {
public:
    using Store = std::function<void(std::string_view bytes)>;

    explicit Compressor(Store store);

    /// Returns why it failed, if it did.
    std::optional<std::string> write(std::string_view frames, FrameSink::Then then);

private:
    void compress(std::string_view data, FrameSink::Then then);

    struct FreeContext {
        void operator()(ZSTD_CCtx_s* context) const;
    };

    Store store_;
    Condenser condenser_;
    std::unique_ptr<ZSTD_CCtx_s, FreeContext> context_;
    std::string compressed_;
    std::optional<std::string> failure_;
};

} // namespace gharial::core
