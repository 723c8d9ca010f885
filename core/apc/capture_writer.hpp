#pragma once

#include "core/apc/encoder.hpp"
#include "core/apc/frame_sink.hpp"

namespace gharial::core {

/// Records in, one capture's data file out.
class CaptureWriter : public RecordSink {
public:
    /// The capture's clock starts at `start`.
    CaptureWriter(const CaptureInfo& info, std::uint64_t start, FrameSink& file);

    void take(std::int32_t source, const Record& record) override;
    void flush();

    /// From `hold` to `release`, frames stay in memory and the disk is left alone.
    void hold();
    void release();
    std::uint64_t held_bytes() const { return held_bytes_ + frames_.size(); }

    void mark_as_dump(std::uint64_t time, std::string_view cause) { encoder_.mark_as_dump(time, cause); }
    void finish(std::uint64_t time, const apc::Ending& ending);

private:
    void pass_on(FrameSink::Then then);

    FrameSink& file_;
    std::size_t batch_size_;
    FrameBuffer frames_;
    Encoder encoder_;
    std::optional<std::vector<std::string>> held_;
    std::uint64_t held_bytes_ = 0;
};

} // namespace gharial::core
