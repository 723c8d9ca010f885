#include "plugins/cpu_pmu/file_copier.hpp"

#include <algorithm>
#include <utility>

namespace gharial::cpu {

void FileCopier::add(const std::string& label, RegularFile source, const std::string& name) {
    if (source.size <= budget_ - spent_) {
        spent_ += source.size;
        queue_.push_back({label + " " + std::to_string(source.size) + "\n", std::move(source)});
    } else if (!std::exchange(has_warned_, true)) {
        host_.warn(name + " is not kept in the capture, and later files may not be, so their code may have no names; " +
                   "raise cpu_pmu.keep_mib, which is " + std::to_string(budget_ >> 20));
    }
}

void FileCopier::copy_piece() {
    if (!std::exchange(stream_is_open_, true)) {
        host_.raw(&gharial_host_raw::open_stream, stream_, "GHARIAL-FILE 1");
    }
    // A file that shrank, or a capture that is full, leaves a stream shorter than its header says.
    if (Copy& copy = queue_.front(); !write_piece(copy) || copy.copied == copy.source.size) {
        close_stream();
        queue_.pop_front();
    }
}

bool FileCopier::write_piece(Copy& copy) const {
    const std::string header = std::exchange(copy.header, {});
    const std::size_t wanted =
        std::min<std::uint64_t>(copy.source.size - copy.copied, GHARIAL_RAW_MAX_UNIT - header.size());
    // Read first: nothing else may be asked of the host between reserve and commit.
    std::string piece = header + std::string(wanted, '\0');
    const std::int64_t got =
        host_.system(&gharial_host_system::read, copy.source.file.fd(), &piece[header.size()], wanted, copy.copied);
    if (got <= 0) {
        return false;
    }
    piece.resize(header.size() + got);
    void* unit = host_.raw(&gharial_host_raw::reserve, GHARIAL_RAW_STREAM, stream_, 0, piece.size(), GHARIAL_RAW_WAIT);
    if (unit == nullptr) {
        return false;
    }
    piece.copy(static_cast<char*>(unit), piece.size());
    host_.raw(&gharial_host_raw::commit, piece.size());
    copy.copied += got;
    return true;
}

void FileCopier::close_stream() {
    if (std::exchange(stream_is_open_, false)) {
        host_.raw(&gharial_host_raw::close_stream, stream_++);
    }
}

void FileCopier::start_afresh() {
    while (stream_is_open_) {
        copy_piece();
    }
    queue_.clear();
    spent_ = 0;
}

} // namespace gharial::cpu
