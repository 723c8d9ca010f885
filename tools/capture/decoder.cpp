#include "tools/capture/decoder.hpp"

#include "core/apc/format.hpp"
#include "core/base/format.hpp"
#include "tools/capture/attrs_frame.hpp"
#include "tools/capture/frame_reader.hpp"
#include "tools/capture/own_stream_decoder.hpp"
#include "tools/capture/perf_frame.hpp"

#include <gharial/parse.hpp>

namespace gharial::tools {
namespace {

Summary parse_summary(Cursor& frame, const Sinks& sinks) {
    if (frame.str() != apc::newline_canary) {
        throw Malformed("the summary is damaged, perhaps by a copy that changed line endings");
    }
    Summary summary;
    frame.skip_packed(2); // CLOCK_REALTIME and CLOCK_BOOTTIME
    summary.start = frame.p64();
    frame.skip_packed(1); // CLOCK_MONOTONIC
    for (std::string_view name = frame.str(); !name.empty(); name = frame.str()) {
        const std::string_view value = frame.str();
        sinks.send(&Sink::on_attribute, name, value);
        const std::uint64_t number = to_unsigned(value).value_or(0);
        if (name == "uname") {
            summary.uname = value;
        } else if (name == "PAGESIZE" && std::has_single_bit(number)) {
            summary.page_size = number;
        } else if (name == "perf.max_stack" && number != 0) {
            summary.max_stack = number;
        } else if (name == "perf.off_cpu") {
            summary.off_cpu = number != 0;
        }
    }
    return summary;
}

class FrameDecoder {
public:
    explicit FrameDecoder(Pass& pass) : pass_(pass), perf_(pass), own_(pass) {}

    void decode(Cursor frame) {
        const std::int32_t type = frame.p32();
        switch (static_cast<apc::Frame>(type)) {
        case apc::Frame::summary: decode_summary(frame); break;
        case apc::Frame::counter: decode_counters(frame); break;
        case apc::Frame::block_counter: decode_block_counters(frame); break;
        case apc::Frame::external: decode_external(frame); break;
        case apc::Frame::perf_attrs: decode_attrs_frame(frame, pass_); break;
        case apc::Frame::perf_data:
            if (pass_.depth != Depth::declarations) {
                perf_.decode(frame);
            }
            break;
        case apc::Frame::perf_aux:
            frame.skip_packed(2); // the CPU and the offset
            pass_.sinks.send(&Sink::on_aux_data, frame.str());
            break;
        case apc::Frame::name:
        case apc::Frame::sched_trace:
        case apc::Frame::activity_trace:
        case apc::Frame::perf_sync: break;
        default: throw Malformed(core::formatted("there is no frame type {}", type));
        }
    }

    /// What the frames so far lack to be a whole capture; empty if nothing.
    std::string missing() const {
        if (!has_summary_) {
            return "the data ends before the summary";
        }
        return pass_.index.has_own_stream() && !own_.ended() ? "the data ends before the closing record" : "";
    }

private:
    void decode_summary(Cursor& frame) {
        while (!frame.empty()) {
            const std::int32_t code = frame.p32();
            switch (static_cast<apc::SummaryMessage>(code)) {
            case apc::SummaryMessage::summary:
                pass_.sinks.send(&Sink::on_summary, parse_summary(frame, pass_.sinks));
                has_summary_ = true;
                break;
            case apc::SummaryMessage::core_name: {
                const std::int32_t cpu = frame.p32();
                frame.skip_packed(1); // its id
                pass_.sinks.send(&Sink::on_core, cpu, frame.str());
                break;
            }
            default: throw Malformed(core::formatted("there is no summary message {}", code));
            }
        }
    }

    void decode_counters(Cursor& frame) {
        while (pass_.depth == Depth::everything && !frame.empty()) {
            ValuePlace place{.time = pass_.saw(frame.p64())};
            place.instance = frame.p32();
            place.key = frame.p32();
            pass_.sinks.send(&Sink::on_value, place, Number(frame.p64()));
        }
    }

    void decode_block_counters(Cursor& frame) {
        const std::int32_t first_core = frame.p32();
        ValuePlace place;
        bool has_time = false;
        while (pass_.depth == Depth::everything && !frame.empty()) {
            place.key = frame.p32();
            const std::int64_t value = frame.p64();
            if (place.key == apc::time_key) {
                place = {.time = pass_.saw(value), .instance = first_core};
                has_time = true;
            } else if (!has_time) {
                throw Malformed("a counter frame does not start with a time");
            } else if (place.key == apc::task_key) {
                place.task = static_cast<std::int32_t>(value);
            } else if (place.key == apc::core_key) {
                place.instance = static_cast<std::int32_t>(value);
            } else if (!own_.has_floats(place.key)) {
                pass_.sinks.send(&Sink::on_value, place, Number(value));
            }
        }
    }

    // Only the first stream can be ours: the others hold whatever applications chose to send.
    void decode_external(Cursor& frame) {
        const std::int32_t stream = frame.p32();
        if (stream == apc::close_stream_id) {
            if (const std::int32_t closed = frame.p32(); closed == own_stream_) {
                own_stream_ = apc::close_stream_id;
            } else {
                pass_.sinks.send(&Sink::on_stream_closed, closed);
            }
            return;
        }
        if (!std::exchange(has_streams_, true) && frame.rest().starts_with(apc::own_stream_greeting)) {
            frame.take(apc::own_stream_greeting.size());
            own_stream_ = stream;
            pass_.sinks.send(&Sink::on_own_stream);
        }
        if (stream == own_stream_) {
            own_.decode(frame);
        } else {
            pass_.sinks.send(&Sink::on_stream_data, stream, frame.rest());
        }
    }

    Pass& pass_;
    PerfFrameDecoder perf_;
    OwnStreamDecoder own_;
    std::int32_t own_stream_ = apc::close_stream_id;
    bool has_streams_ = false;
    bool has_summary_ = false;
};

/// Why decoding stopped early; empty if it did not.
std::string decode_until_fault(FrameReader& frames, FrameDecoder& decoder, const ByteSource& source) {
    bool whole = true;
    try {
        while (const auto frame = frames.next()) {
            // A frame that was cut still gives its whole records.
            whole = frame->whole;
            decoder.decode(Cursor(frame->bytes));
            if (!whole) {
                break;
            }
        }
    } catch (const Malformed& fault) {
        if (whole) {
            return fault.what();
        }
    }
    if (!source.fault().empty()) {
        return source.fault();
    }
    return whole ? decoder.missing() : "the data is cut short inside a frame";
}

} // namespace

constexpr std::string_view damage_lead = "the capture is incomplete from byte ";

std::string Damage::text() const {
    return core::formatted("{}{}: {}", damage_lead, offset, reason);
}

std::optional<Damage> Damage::from_text(std::string_view text) {
    if (!text.starts_with(damage_lead)) {
        return std::nullopt;
    }
    text.remove_prefix(damage_lead.size());
    const std::uint64_t offset = to_unsigned(take_until(text, ':')).value_or(0);
    return Damage{offset, std::string(trim(text))};
}

struct FrameStream::State {
    State(const CaptureIndex& index, Sinks all)
        : sinks(std::move(all)), pass{.index = index, .sinks = sinks, .depth = Depth::everything}, decoder(pass) {}

    Sinks sinks;
    Pass pass;
    FrameDecoder decoder;
};

FrameStream::FrameStream(const CaptureIndex& index, Sinks sinks)
    : state_(std::make_unique<State>(index, std::move(sinks))) {}

FrameStream::~FrameStream() = default;

void FrameStream::decode(std::string_view frame) {
    state_->decoder.decode(Cursor(frame));
}

Outcome decode_frames(ByteSource& source, const CaptureIndex& index, const Sinks& sinks, Depth depth) {
    Pass pass{.index = index, .sinks = sinks, .depth = depth};
    FrameReader frames(source);
    FrameDecoder decoder(pass);
    std::string fault = decode_until_fault(frames, decoder, source);
    Outcome outcome{.latest = pass.latest, .unowned_records = pass.unowned_records};
    if (!fault.empty()) {
        outcome.damage = Damage{frames.offset(), std::move(fault)};
    }
    return outcome;
}

} // namespace gharial::tools
