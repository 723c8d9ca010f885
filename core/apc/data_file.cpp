#include "core/apc/data_file.hpp"

#include "core/apc/compressor.hpp"
#include "core/apc/format.hpp"
#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/format.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include <utility>

namespace gharial::core {

DataFile::DataFile(const CaptureDirectory& directory, bool compress) {
    const std::string_view name = compress ? apc::compressed_data_file : apc::data_file;
    path_ = formatted("{}/{}", directory.path(), name);
    file_ = directory.create_file(name);
    struct statfs disk {};
    can_reserve_ = ::fstatfs(file_.get(), &disk) == 0 && disk.f_type == EXT4_SUPER_MAGIC;
    if (compress) {
        compressor_ = std::make_unique<Compressor>([this](std::string_view bytes) { store(bytes); });
    }
}

DataFile::~DataFile() {
    give_back_reserve();
}

void DataFile::write(std::string_view data, Then then) {
    if (!compressor_) {
        if (then == Then::more) {
            reserve_ahead(data.size());
        }
        store(data);
        return then == Then::end || failure_ ? give_back_reserve() : void();
    }
    if (const auto failure = failure_ ? std::nullopt : compressor_->write(data, then); failure && !failure_) {
        failure_ = formatted("cannot compress {}: {}", path_, *failure);
    }
}

// ext4 otherwise books each block as it is written, which is a third of the cost of a flood. The file's size stays
// true, so a capture that is cut has no zeros at its end.
void DataFile::reserve_ahead(std::size_t size) {
    constexpr std::uint64_t step = 4 << 20;
    if (can_reserve_ && !failure_ && size_ + size > reserved_to_) {
        reserved_to_ = size_ + size + step;
        can_reserve_ = ::fallocate(file_.get(), FALLOC_FL_KEEP_SIZE, static_cast<off_t>(size_),
                                   static_cast<off_t>(size + step)) == 0;
        if (!can_reserve_) {
            give_back_reserve();
        }
    }
}

void DataFile::give_back_reserve() {
    if (std::exchange(reserved_to_, 0) > size_) {
        [[maybe_unused]] const int result = ::ftruncate(file_.get(), static_cast<off_t>(size_));
    }
}

void DataFile::store(std::string_view data) {
    if (!failure_ && gate_ && !data.empty()) {
        failure_ = gate_(data.size());
    }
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
