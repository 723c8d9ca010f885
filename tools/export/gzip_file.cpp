#include "tools/export/gzip_file.hpp"

#include <zlib.h>

namespace gharial::tools {
namespace {

constexpr std::size_t gzip_piece_size = std::size_t{64} << 10U;

} // namespace

GzipFile::GzipFile(OutputFile& file) : file_(file), stream_(std::make_unique<z_stream>()) {
    constexpr int with_gzip_header = 16;
    constexpr int usual_memory_level = 8;
    if (deflateInit2(stream_.get(), Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + with_gzip_header, usual_memory_level,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
        throw std::bad_alloc();
    }
}

GzipFile::~GzipFile() {
    deflateEnd(stream_.get());
}

void GzipFile::write(std::string_view bytes) {
    pending_ += bytes;
    if (pending_.size() >= gzip_piece_size) {
        compress(Z_NO_FLUSH);
    }
}

void GzipFile::finish() {
    compress(Z_FINISH);
}

void GzipFile::compress(int flush) {
    std::string piece(gzip_piece_size, '\0');
    stream_->next_in = reinterpret_cast<Bytef*>(pending_.data());
    stream_->avail_in = static_cast<uInt>(pending_.size());
    do {
        stream_->next_out = reinterpret_cast<Bytef*>(piece.data());
        stream_->avail_out = static_cast<uInt>(piece.size());
        deflate(stream_.get(), flush);
        file_.write(std::string_view(piece).substr(0, piece.size() - stream_->avail_out));
    } while (stream_->avail_out == 0);
    pending_.clear();
}

} // namespace gharial::tools
