#include "tools/capture/own_stream_decoder.hpp"

#include <gharial/abi/ext/spans.h>

#include <cmath>

namespace gharial::tools {
namespace {

SpanRecord decode_span(Cursor& fields) {
    SpanRecord span{fields.p32(), fields.p32(), fields.p64(), fields.p64(), {fields.p32(), fields.p32()}, fields.str()};
    if (fields.empty()) {
        return span;
    }
    const std::int32_t flags = fields.p32();
    const std::int32_t instance = fields.p32();
    span.id = fields.p64();
    const auto waited = static_cast<std::uint64_t>(fields.p64());
    span.unfinished = (flags & GHARIAL_SPAN_UNFINISHED) != 0;
    span.nested = (flags & GHARIAL_SPAN_NESTED) != 0;
    if ((flags & GHARIAL_SPAN_HAS_INSTANCE) != 0) {
        span.instance = instance;
    }
    if ((flags & GHARIAL_SPAN_HAS_SUBMITTED) != 0) {
        span.submitted = static_cast<Time>(static_cast<std::uint64_t>(span.time) - waited);
    }
    return span;
}

EndRecord decode_end(Cursor& fields) {
    EndRecord end;
    end.time = fields.p64();
    end.cause = fields.str();
    if (!fields.empty()) {
        end.kind = static_cast<apc::EndKind>(fields.p32());
        const std::int32_t status = fields.p32();
        end.exit_status = status >= 0 ? std::optional(status) : std::nullopt;
    }
    return end;
}

} // namespace

void OwnStreamDecoder::decode(Cursor& bytes) {
    while (!bytes.empty()) {
        const auto type = static_cast<apc::OwnRecord>(bytes.p32());
        Cursor fields(bytes.str());
        decode_record(type, fields);
    }
}

// Braces read their fields from left to right; a call's arguments have no order.
void OwnStreamDecoder::decode_record(apc::OwnRecord type, Cursor& fields) {
    using Record = apc::OwnRecord;
    const Sinks& sinks = pass_.sinks;
    switch (type) {
    case Record::provider:
        sinks.send(&Sink::on_provider, ProviderRecord{fields.p32(), fields.str(), fields.str(),
                                                      static_cast<apc::ProviderState>(fields.p32()), fields.str(),
                                                      fields.p32() != 0, fields.f64()});
        break;
    case Record::counter:
        sinks.send(&Sink::on_grant, GrantRecord{fields.p32(), fields.p32(), fields.str(),
                                                static_cast<apc::Grant>(fields.p32()), fields.str(), fields.f64()});
        break;
    case Record::instance:
        sinks.send(&Sink::on_instance, InstanceRecord{fields.p32(), fields.p32(), fields.p32(), fields.str()});
        break;
    case Record::task: {
        const Task task{fields.p32(), fields.p32()};
        sinks.send(&Sink::on_task_name, task, fields.str());
        break;
    }
    case Record::floats: decode_floats(fields); break;
    case Record::gaps: decode_gaps(fields); break;
    case Record::loss:
        sinks.send(&Sink::on_loss, LossRecord{fields.p32(), fields.p64(), static_cast<apc::LossCause>(fields.p32()),
                                              static_cast<std::uint64_t>(fields.p64())});
        break;
    case Record::powered_off:
        sinks.send(&Sink::on_power_off, PowerOffRecord{fields.p32(), fields.p32(), fields.p64(), fields.p64()});
        break;
    case Record::queue: sinks.send(&Sink::on_queue, QueueRecord{fields.p32(), fields.p32(), fields.str()}); break;
    case Record::span: sinks.send(&Sink::on_span, decode_span(fields)); break;
    case Record::clock: {
        const std::int32_t provider = fields.p32();
        const std::int64_t its_time = fields.p64();
        sinks.send(&Sink::on_clock, provider, its_time, fields.p64());
        break;
    }
    case Record::sampler: sinks.send(&Sink::on_sampler, fields.p32()); break;
    case Record::build_id:
        sinks.send(&Sink::on_build_id,
                   BuildIdRecord{fields.str(), static_cast<std::uint64_t>(fields.p64()), fields.str()});
        break;
    case Record::note: {
        const std::int32_t provider = fields.p32();
        sinks.send(&Sink::on_note, provider, fields.str());
        break;
    }
    case Record::estimated: sinks.send(&Sink::on_estimated, fields.p32()); break;
    case Record::command: decode_command(fields); break;
    case Record::dump: sinks.send(&Sink::on_dump, Moment{fields.p64(), std::string(fields.str())}); break;
    case Record::end: {
        const EndRecord end = decode_end(fields);
        pass_.saw(end.time);
        ended_ = true;
        sinks.send(&Sink::on_end, end);
        break;
    }
    default: break;
    }
}

void OwnStreamDecoder::decode_floats(Cursor& fields) {
    const Time time = pass_.saw(fields.p64());
    while (pass_.depth == Depth::everything && !fields.empty()) {
        const ValuePlace place{time, fields.p32(), fields.p32(), fields.p32()};
        const double value = fields.f64();
        float_keys_.insert(place.key);
        if (std::isfinite(value)) {
            pass_.sinks.send(&Sink::on_value, place, Number(value));
        } else {
            pass_.sinks.send(&Sink::on_gap, place);
        }
    }
}

void OwnStreamDecoder::decode_gaps(Cursor& fields) {
    const Time time = pass_.saw(fields.p64());
    while (!fields.empty()) {
        pass_.sinks.send(&Sink::on_gap, ValuePlace{time, fields.p32(), fields.p32(), fields.p32()});
    }
}

void OwnStreamDecoder::decode_command(Cursor& fields) {
    std::vector<std::string> words;
    while (!fields.empty()) {
        words.emplace_back(fields.str());
    }
    pass_.sinks.send(&Sink::on_command, words);
}

} // namespace gharial::tools
