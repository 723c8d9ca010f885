#pragma once

#include "core/apc/capture_directory.hpp"

#include <memory>

struct ZSTD_CCtx_s;

namespace gharial::core {

/// A capture's frames on disk, plain or compressed. After a failure it keeps what it wrote, and writes no more.
class DataFile {
public:
    /// Throws Error.
    DataFile(const CaptureDirectory& directory, bool compress);

    enum class Then { more, flush, end };
    /// After a flush, a reader can have all that was written.
    void write(std::string_view data, Then then);

    std::uint64_t size() const { return size_; }
    const std::optional<std::string>& failure() const { return failure_; }

private:
    void store(std::string_view data);

    struct FreeCompressor {
        void operator()(ZSTD_CCtx_s* compressor) const;
    };

    std::string path_;
    UniqueFd file_;
    std::unique_ptr<ZSTD_CCtx_s, FreeCompressor> compressor_;
    std::string compressed_;
    std::uint64_t size_ = 0;
    std::optional<std::string> failure_;
};

} // namespace gharial::core
