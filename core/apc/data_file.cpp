#include "core/apc/data_file.hpp"

#include "core/apc/format.hpp"
#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/format.hpp"

#include <zstd.h>

namespace gharial::core {

void DataFile::FreeCompressor::operator()(ZSTD_CCtx_s* compressor) const {
    ZSTD_freeCCtx(compressor);
}

DataFile::DataFile(const CaptureDirectory& directory, bool compress) {
    const std::string_view name = compress ? apc::compressed_data_file : apc::data_file;
    path_ = formatted("{}/{}", directory.path(), name);
    file_ = directory.create_file(name);
    if (compress) {
        compressor_.reset(ZSTD_createCCtx());
        if (!compressor_) {
            throw std::bad_alloc();
        }
        // Level 3 saves a further tenth, for twice the CPU.
        ZSTD_CCtx_setParameter(compressor_.get(), ZSTD_c_compressionLevel, 1);
        compressed_.resize(ZSTD_CStreamOutSize());
    }
}

void DataFile::write(std::string_view data, Then then) {
    if (!compressor_) {
        return store(data);
    }
    const ZSTD_EndDirective directive = then == Then::more    ? ZSTD_e_continue
                                        : then == Then::flush ? ZSTD_e_flush
                                                              : ZSTD_e_end;
    ZSTD_inBuffer input{data.data(), data.size(), 0};
    for (bool has_more = true; has_more && !failure_;) {
        ZSTD_outBuffer output{compressed_.data(), compressed_.size(), 0};
        const std::size_t left = ZSTD_compressStream2(compressor_.get(), &output, &input, directive);
        if (ZSTD_isError(left) != 0) {
            failure_ = formatted("cannot compress {}: {}", path_, ZSTD_getErrorName(left));
        }
        store({compressed_.data(), output.pos});
        has_more = input.pos < input.size || (then != Then::more && left != 0);
    }
}

void DataFile::store(std::string_view data) {
    if (failure_) {
        return;
    }
    if (const int error = write_all(file_.get(), data)) {
        failure_ = system_failure("cannot write " + path_, error).what();
        size_ = std::max<off_t>(::lseek(file_.get(), 0, SEEK_CUR), 0);
    } else {
        size_ += data.size();
    }
}

} // namespace gharial::core
