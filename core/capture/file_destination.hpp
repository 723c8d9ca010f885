#pragma once

#include "core/apc/capture_writer.hpp"
#include "core/capture/destination.hpp"
#include "core/capture/kernel_symbols.hpp"

namespace gharial::core {

/// Writes as it goes.
class StreamingDestination final : public Destination {
public:
    /// `begun` is a reading of the kernel's symbols that was started in case they are wanted.
    StreamingDestination(const CaptureInfo& info, std::uint64_t start, FrameSink& file, const std::string& root,
                         int wake_fd, std::unique_ptr<KernelSymbolsThread> begun = nullptr);

    void take(std::int32_t source, const Record& record) override { writer_.take(source, record); }
    void begin() override;
    std::optional<apc::Ending> attend(std::uint64_t time, bool is_tick) override;
    void finish(std::uint64_t time, const apc::Ending& ending) override;
    std::string progress() const override;

private:
    FrameSink& file_;
    CaptureWriter writer_;
    std::unique_ptr<KernelSymbolsThread> symbols_;
};

/// Leaves the disk alone while it records, and ends the recording when its memory is full.
class OneShotDestination final : public Destination {
public:
    OneShotDestination(const CaptureInfo& info, std::uint64_t start, FrameSink& file, std::string root,
                       std::uint64_t limit);

    void take(std::int32_t source, const Record& record) override { writer_.take(source, record); }
    void begin() override { writer_.hold(); }
    std::optional<apc::Ending> attend(std::uint64_t time, bool is_tick) override;
    void finish(std::uint64_t time, const apc::Ending& ending) override;
    std::string progress() const override;

private:
    const CaptureInfo& info_;
    CaptureWriter writer_;
    std::string root_;
    std::uint64_t limit_;
};

} // namespace gharial::core
