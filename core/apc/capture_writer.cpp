#include "core/apc/capture_writer.hpp"

#include <utility>

namespace gharial::core {
namespace {

/// The file system's cost for each byte falls up to the larger size, since it can use larger pages. A compressor does
/// better with frames that are still in the cache.
std::size_t batch_size_for(const FrameSink& file) {
    return (file.takes_unpacked_perf_data() ? 32 : 512) << 10;
}

} // namespace

CaptureWriter::CaptureWriter(const CaptureInfo& info, std::uint64_t start, FrameSink& file)
    : file_(file), batch_size_(batch_size_for(file)), encoder_(info, start, frames_) {
    if (file.takes_unpacked_perf_data()) {
        encoder_.leave_perf_data_unpacked();
    }
    flush();
}

void CaptureWriter::take(std::int32_t source, const Record& record) {
    encoder_.take(source, record);
    if (frames_.size() >= batch_size_) {
        pass_on(FrameSink::Then::more);
    }
}

void CaptureWriter::flush() {
    if (!held_) {
        pass_on(FrameSink::Then::flush);
    }
}

void CaptureWriter::hold() {
    flush();
    held_.emplace();
}

void CaptureWriter::release() {
    if (const auto batches = std::exchange(held_, std::nullopt)) {
        for (const std::string& batch : *batches) {
            file_.write(batch, FrameSink::Then::more);
        }
    }
    held_bytes_ = 0;
}

void CaptureWriter::finish(std::uint64_t time, const apc::Ending& ending) {
    release();
    encoder_.finish(time, ending);
    pass_on(FrameSink::Then::end);
}

void CaptureWriter::pass_on(FrameSink::Then then) {
    if (held_) {
        held_->emplace_back(frames_.contents());
        held_bytes_ += frames_.size();
    } else {
        file_.write(frames_.contents(), then);
    }
    frames_.clear();
}

} // namespace gharial::core
