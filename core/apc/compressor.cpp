#include "core/apc/compressor.hpp"

#include <zstd.h>

namespace gharial::core {

using Then = FrameSink::Then;

void Compressor::FreeContext::operator()(ZSTD_CCtx_s* context) const {
    ZSTD_freeCCtx(context);
}

Compressor::Compressor(Store store)
    : store_(std::move(store)), context_(ZSTD_createCCtx()), compressed_(std::size_t{32} << 10, '\0') {
    if (!context_) {
        throw std::bad_alloc();
    }
    // Folded frames repeat in short runs, and close together. Higher levels save a further 2%.
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_minMatch, 4);
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_hashLog, 15);
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_windowLog, 17);
}

std::optional<std::string> Compressor::write(std::string_view frames, Then then) {
    condenser_.condense(frames, then != Then::more, [this](std::string_view data) { compress(data, Then::more); });
    if (then != Then::more) {
        compress({}, then);
    }
    return failure_;
}

void Compressor::compress(std::string_view data, Then then) {
    const ZSTD_EndDirective directive = then == Then::more    ? ZSTD_e_continue
                                        : then == Then::flush ? ZSTD_e_flush
                                                              : ZSTD_e_end;
    ZSTD_inBuffer input{data.data(), data.size(), 0};
    for (bool has_more = true; has_more && !failure_;) {
        ZSTD_outBuffer output{compressed_.data(), compressed_.size(), 0};
        const std::size_t left = ZSTD_compressStream2(context_.get(), &output, &input, directive);
        if (ZSTD_isError(left) != 0) {
            failure_ = ZSTD_getErrorName(left);
        }
        store_({compressed_.data(), output.pos});
        has_more = input.pos < input.size || (then != Then::more && left != 0);
    }
}

} // namespace gharial::core
