#include "core/capture/file_destination.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"

namespace gharial::core {

StreamingDestination::StreamingDestination(const CaptureInfo& info, std::uint64_t start, FrameSink& file,
                                           const std::string& root, int wake_fd,
                                           std::unique_ptr<KernelSymbolsThread> begun)
    : file_(file), writer_(info, start, file) {
    if (info.wants_kernel_symbols) {
        symbols_ = begun ? std::move(begun) : std::make_unique<KernelSymbolsThread>(root, wake_fd);
    }
}

void StreamingDestination::begin() {
    writer_.flush();
}

std::optional<apc::Ending> StreamingDestination::attend(std::uint64_t /*time*/, bool is_tick) {
    if (symbols_ && symbols_->drain(writer_)) {
        symbols_.reset();
    }
    if (is_tick) {
        writer_.flush();
    }
    return file_.failure() ? std::optional(apc::Ending{.cause = "a write failed"}) : std::nullopt;
}

void StreamingDestination::finish(std::uint64_t time, const apc::Ending& ending) {
    if (symbols_) {
        symbols_->finish(writer_);
    }
    writer_.finish(time, ending);
}

std::string StreamingDestination::progress() const {
    return byte_size_text(file_.size());
}

OneShotDestination::OneShotDestination(const CaptureInfo& info, std::uint64_t start, FrameSink& file, std::string root,
                                       std::uint64_t limit)
    : info_(info), writer_(info, start, file), root_(std::move(root)), limit_(limit) {}

std::optional<apc::Ending> OneShotDestination::attend(std::uint64_t /*time*/, bool /*is_tick*/) {
    if (writer_.held_bytes() < limit_) {
        return std::nullopt;
    }
    return apc::Ending{apc::EndKind::buffer_full, "the buffer is full"};
}

void OneShotDestination::finish(std::uint64_t time, const apc::Ending& ending) {
    writer_.release();
    if (info_.wants_kernel_symbols) {
        read_kernel_symbols(root_, writer_);
    }
    writer_.finish(time, ending);
}

std::string OneShotDestination::progress() const {
    return formatted("{} of {}", byte_size_text(writer_.held_bytes()), byte_size_text(limit_));
}

} // namespace gharial::core
