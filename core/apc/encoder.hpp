#pragma once

#include "core/apc/ending.hpp"
#include "core/apc/perf_packer.hpp"
#include "core/apc/value_encoder.hpp"

namespace gharial::core {

/// Turns records into one capture's frames. It alone gives out stream ids and internal keys.
class Encoder : public RecordSink {
public:
    /// Writes the frames that open a capture whose clock starts at `start`.
    Encoder(const CaptureInfo& info, std::uint64_t start, FrameBuffer& out);

    void take(std::int32_t source, const Record& record) override;

    void mark_as_dump(std::uint64_t time, std::string_view cause);
    void finish(std::uint64_t time, const apc::Ending& ending);

    /// For a sink that would only unpack them again.
    void leave_perf_data_unpacked() { packer_.reset(); }

private:
    struct Stream {
        std::int32_t id = 0;
        std::uint64_t next_position = 0; ///< of a unit that goes on from the last
    };

    using OfSource = std::pair<std::int32_t, std::uint32_t>; ///< a provider, and a number that it chose

    std::int64_t relative(std::uint64_t time) const { return static_cast<std::int64_t>(time - start_); }
    /// APC's own frames have no times before the start.
    std::int64_t from_start(std::uint64_t time) const { return std::max<std::int64_t>(relative(time), 0); }

    template <typename... Fields>
    void write_one_of(std::int32_t source, const Record& record);
    void write_raw(std::int32_t source, const Record& record);
    void begin_attrs(apc::AttrsMessage message);
    void close_stream(std::int32_t id);

    void write(std::int32_t source, const record::FailedRead& read);
    void write(std::int32_t source, const record::PoweredOff& period);
    void write(std::int32_t source, const record::Span& span);
    void write(std::int32_t source, const record::ClockSnapshot& snapshot);
    void write(std::int32_t source, const record::InstanceName& name);
    void write(std::int32_t source, const record::TaskName& name);
    void write(std::int32_t source, const record::QueueName& name);
    void write(std::int32_t source, const record::StreamOpened& stream);
    void write(std::int32_t source, const record::StreamClosed& stream);
    void write(std::int32_t source, const record::PerfEvent& event);
    void write(std::int32_t source, const record::PerfIds& binding);
    void write(std::int32_t source, const record::TraceFormat& format);
    void write(std::int32_t source, const record::ExistingThread& thread);
    void write(std::int32_t source, const record::ExistingMaps& maps);
    void write(std::int32_t source, const record::BuildId& file);
    void write(std::int32_t source, const record::AuxTimer& pair);
    void write(std::int32_t source, const record::CpuState& state);
    void write(std::int32_t source, const record::Loss& loss);
    void write(std::int32_t source, const record::Note& note);
    void write(std::int32_t source, const record::ProviderState& change);
    void write(std::int32_t source, const record::KernelSymbols& symbols);
    void write(std::int32_t source, const record::KernelBuildId& build);

    const CaptureInfo& info_;
    std::uint64_t start_;
    FrameBuffer& out_;
    OwnWriter own_;
    std::optional<PerfPacker> packer_{std::in_place};
    std::vector<ValueEncoder> values_; ///< by provider
    std::map<OfSource, std::int32_t> event_keys_;
    std::map<OfSource, Stream> streams_;
    std::string kernel_symbols_; ///< of a plain capture, until the last piece
    std::int32_t next_internal_key_ = apc::first_internal_key;
    std::int32_t next_stream_id_ = OwnWriter::stream_id + 1;
};

} // namespace gharial::core
