#pragma once

#include "tools/capture/capture_index.hpp"
#include "tools/capture/spool.hpp"

#include <deque>

namespace gharial::tools {

/// The bytes of one stream, which is in time order. All but the last few kilobytes are in a temporary file.
struct Lane {
    enum class Form : std::uint8_t { pages, lines, samples };

    Form form = Form::pages;
    std::int32_t cpu = 0;
    std::vector<Spool::Extent> spooled;
    std::string tail;
};

/// What comes before each sample's raw data in a lane.
struct SampleHeading {
    Time time;
    Task task;
    std::int32_t key;
    std::uint32_t size;
};

/// Sets aside a capture's kernel events during a pass of Depth::everything: the file holds them in no useful order.
class TraceStore final : public Sink {
public:
    explicit TraceStore(const CaptureIndex& index);

    void on_stream_data(std::int32_t stream, std::string_view bytes) override;
    void on_stream_closed(std::int32_t stream) override { streams_.erase(stream); }
    void on_sample(const Sample& sample) override;

    const std::deque<Lane>& lanes() const { return lanes_; }
    const Spool& spool() const { return spool_; }
    /// By the key of each perf tracepoint.
    const std::map<std::int32_t, std::uint64_t>& sample_counts() const { return sample_counts_; }
    /// Why later events were dropped; empty if none were.
    const std::string& fault() const { return fault_; }

private:
    struct Stream {
        std::string greeting;
        Lane* lane = nullptr;
    };

    Lane* open_lane(Lane::Form form, std::int32_t cpu);
    void append(Lane* lane, std::string_view bytes);

    std::uint64_t cpus_; ///< 0 if the capture does not say
    std::uint64_t page_streams_ = 0;
    Spool spool_;
    std::deque<Lane> lanes_;
    std::map<std::int32_t, Stream> streams_;
    std::map<std::int32_t, Lane*> sample_lanes_; ///< by CPU
    std::map<std::int32_t, std::uint64_t> sample_counts_;
    std::string fault_;
};

/// Reads a lane from its start. A view holds until the next call.
class LaneReader {
public:
    LaneReader(const TraceStore& store, const Lane& lane) : spool_(store.spool()), lane_(lane) {}

    /// Shorter only at the end.
    std::string_view take(std::size_t size);
    /// With its newline, unless the lane ends first or the line is absurdly long.
    std::string_view take_line();

private:
    bool read_more();

    const Spool& spool_;
    const Lane& lane_;
    std::size_t next_piece_ = 0;
    std::string window_;
    std::size_t used_ = 0;
};

} // namespace gharial::tools
