#include "core/capture/file_destination.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"

namespace gharial::core {

StreamingDestination::StreamingDestination(const CaptureInfo& info, std::uint64_t start, FrameSink& file,
                                           const std::string& root, int wake_fd)
    : file_(file), writer_(info, start, file) {
    if (info.wants_kernel_symbols) {
        symbols_.emplace(root, wake_fd);
    }
}

std::optional<std::string> StreamingDestination::attend(std::uint64_t /*time*/, bool is_tick) {
    if (symbols_) {
        symbols_->drain(writer_);
    }
    if (is_tick) {
        writer_.flush();
    }
    return file_.failure() ? std::optional<std::string>("a write failed") : std::nullopt;
}

void StreamingDestination::finish(std::uint64_t time, const std::string& cause) {
    if (symbols_) {
        symbols_->finish(writer_);
    }
    writer_.finish(time, cause);
}

std::string StreamingDestination::progress() const {
    return byte_size_text(file_.size());
}

OneShotDestination::OneShotDestination(const CaptureInfo& info, std::uint64_t start, FrameSink& file, std::string root,
                                       std::uint64_t limit)
    : info_(info), writer_(info, start, file), root_(std::move(root)), limit_(limit) {}

std::optional<std::string> OneShotDestination::attend(std::uint64_t /*time*/, bool /*is_tick*/) {
    return writer_.held_bytes() >= limit_ ? std::optional<std::string>("the buffer is full") : std::nullopt;
}

void OneShotDestination::finish(std::uint64_t time, const std::string& cause) {
    writer_.release();
    if (info_.wants_kernel_symbols) {
        read_kernel_symbols(root_, writer_);
    }
    writer_.finish(time, cause);
}

std::string OneShotDestination::progress() const {
    return formatted("{} of {}", byte_size_text(writer_.held_bytes()), byte_size_text(limit_));
}

} // namespace gharial::core
