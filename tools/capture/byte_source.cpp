#include "tools/capture/byte_source.hpp"

#include <zstd.h>

#include <algorithm>
#include <vector>

namespace gharial::tools {
namespace {

class PlainBytes final : public ByteSource {
public:
    explicit PlainBytes(const RegularFile& file) : file_(file) {}

    std::size_t read(std::span<char> into) override {
        const std::size_t size = file_.read(offset_, into);
        offset_ += size;
        return size;
    }

    std::string fault() const override { return {}; }

private:
    const RegularFile& file_;
    std::uint64_t offset_ = 0;
};

class ZstdBytes final : public ByteSource {
public:
    explicit ZstdBytes(const RegularFile& file) : compressed_(file), buffer_(ZSTD_DStreamInSize()) {
        if (!context_) {
            throw std::bad_alloc();
        }
    }

    std::size_t read(std::span<char> into) override {
        ZSTD_outBuffer output{into.data(), into.size(), 0};
        while (output.pos == 0 && fault_.empty()) {
            if (next_ == filled_) {
                next_ = 0;
                filled_ = compressed_.read(buffer_);
            }
            if (filled_ == 0 && wanted_ == 0) {
                break;
            }
            decompress_block(output);
        }
        return output.pos;
    }

    std::string fault() const override { return fault_; }

private:
    // A call that meets damage discards its output, so none is given enough input to go on to a second block.
    void decompress_block(ZSTD_outBuffer& output) {
        ZSTD_inBuffer input{buffer_.data() + next_, std::min(filled_ - next_, std::max<std::size_t>(wanted_ / 2, 1)),
                            0};
        wanted_ = ZSTD_decompressStream(context_.get(), &output, &input);
        next_ += input.pos;
        if (ZSTD_isError(wanted_) != 0) {
            fault_ = std::string("the compressed data is damaged: ") + ZSTD_getErrorName(wanted_);
        } else if (filled_ == 0 && output.pos == 0 && wanted_ != 0) {
            fault_ = "the compressed data is cut short";
        }
    }

    PlainBytes compressed_;
    std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
    std::vector<char> buffer_;
    std::size_t next_ = 0;
    std::size_t filled_ = 0;
    std::size_t wanted_ = 0; ///< 0 between zstd frames
    std::string fault_;
};

} // namespace

std::unique_ptr<ByteSource> plain_bytes(const RegularFile& file) {
    return std::make_unique<PlainBytes>(file);
}

std::unique_ptr<ByteSource> zstd_bytes(const RegularFile& file) {
    return std::make_unique<ZstdBytes>(file);
}

} // namespace gharial::tools
