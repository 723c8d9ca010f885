#include "core/apc/encoder.hpp"

#include "core/apc/kallsyms.hpp"
#include "core/apc/summary.hpp"

#include <gharial/abi/ext/perf.h>
#include <gharial/abi/ext/spans.h>

#include <unistd.h>

namespace gharial::core {

using apc::AttrsMessage;
using apc::OwnRecord;

namespace {

bool is_gatords_greeting(std::string_view greeting) {
    constexpr std::string_view known[] = {"FTRACE 1", "FTRACE 2", "PERFETTO", "MALI_GPU_TIMELINE", "MALI_GRAPHICS 1"};
    return greeting.starts_with("ANNOTATE ") ||
           std::find(std::begin(known), std::end(known), greeting) != std::end(known);
}

} // namespace

Encoder::Encoder(const CaptureInfo& info, std::uint64_t start, FrameBuffer& out)
    : info_(info), start_(start), out_(out), own_(out, !info.is_plain) {
    // First, so that a capture cut at any later byte is known to lack its end.
    own_.greet();
    write_summary(out_, info, start);
    for (const CapturedProvider& provider : info.providers) {
        const auto number = static_cast<std::int32_t>(values_.size());
        write(apc::no_provider, record::ProviderState{start, number, provider.state, provider.reason});
        values_.emplace_back(info, provider, out_, own_);
    }
    for (const CapturedCounter& counter : info.counters) {
        own_.write(OwnRecord::counter, counter.key, counter.provider, counter.name, counter.grant, counter.reason,
                   counter.multiplier);
    }
    if (!info.command.empty()) {
        for (const std::string& word : info.command) {
            own_.add(word);
        }
        own_.finish(OwnRecord::command);
    }
}

template <typename... Fields>
void Encoder::write_one_of(std::int32_t source, const Record& record) {
    const auto write_decoded = [&](const auto& fields) {
        if (fields) {
            write(source, *fields);
        }
    };
    ((record.type == Fields::type ? write_decoded(decode<Fields>(record.payload)) : void()), ...);
}

void Encoder::take(std::int32_t source, const Record& record) {
    using namespace record;
    switch (record.type) {
    case RecordType::values: {
        const Values batch(record.payload);
        return values_[source].write(from_start(batch.time), batch.values);
    }
    case RecordType::perf_data:
    case RecordType::perf_aux:
    case RecordType::stream_description:
    case RecordType::stream_data: return write_raw(source, record);
    default:
        return write_one_of<FailedRead, PoweredOff, Span, ClockSnapshot, InstanceName, TaskName, QueueName,
                            StreamOpened, StreamClosed, PerfEvent, PerfIds, TraceFormat, ExistingThread, ExistingMaps,
                            BuildId, AuxTimer, CpuState, Loss, Note, ProviderState, KernelSymbols, KernelBuildId>(
            source, record);
    }
}

void Encoder::mark_as_dump(std::uint64_t time, std::string_view cause) {
    own_.write(OwnRecord::dump, relative(time), cause);
}

void Encoder::finish(std::uint64_t time, const apc::Ending& ending) {
    for (const auto& [number, stream] : streams_) {
        close_stream(stream.id);
    }
    own_.write(OwnRecord::end, relative(time), ending.cause, ending.kind, ending.exit_status.value_or(-1));
}

void Encoder::write_raw(std::int32_t source, const Record& record) {
    const auto header = load<record::RawHeader>(record.payload.data());
    const Bytes data = record.payload.subspan(sizeof header);
    const std::string_view text(reinterpret_cast<const char*>(data.data()), data.size());
    const auto cpu = static_cast<std::int32_t>(header.channel);
    if (record.type == RecordType::perf_data && packer_) {
        packer_->write_frame(cpu, text, out_);
    } else if (record.type == RecordType::perf_data) {
        out_.begin_frame(apc::Frame::unpacked_perf_data);
        out_.p32(cpu);
        out_.bytes(text);
        out_.end_frame();
    } else if (record.type == RecordType::perf_aux) {
        out_.begin_frame(apc::Frame::perf_aux);
        out_.p32(cpu);
        out_.p64(static_cast<std::int64_t>(header.position));
        out_.str(text);
        out_.end_frame();
    } else if (const auto stream = streams_.find({source, header.channel}); stream != streams_.end()) {
        // A dump or a rotated capture may begin within a long record.
        if (header.position != 0 && header.position != stream->second.next_position) {
            return;
        }
        stream->second.next_position = header.position + data.size();
        out_.begin_frame(apc::Frame::external);
        out_.p32(stream->second.id);
        out_.bytes(text);
        out_.end_frame();
    }
}

void Encoder::begin_attrs(AttrsMessage message) {
    out_.begin_frame(apc::Frame::perf_attrs);
    out_.p32(0);
    out_.p32(static_cast<std::int32_t>(message));
}

void Encoder::close_stream(std::int32_t id) {
    out_.begin_frame(apc::Frame::external);
    out_.p32(apc::close_stream_id);
    out_.p32(id);
    out_.end_frame();
}

void Encoder::write(std::int32_t source, const record::FailedRead& read) {
    values_[source].write_failed_read(from_start(read.time));
}

void Encoder::write(std::int32_t source, const record::PoweredOff& period) {
    own_.write(OwnRecord::powered_off, source, period.instance, relative(period.from), relative(period.to));
}

void Encoder::write(std::int32_t source, const record::Span& span) {
    if ((span.flags & GHARIAL_SPAN_TRIGGER_ONLY) != 0) {
        return;
    }
    own_.add(source, span.queue, relative(span.begin), span.end - span.begin, span.pid, span.tid, span.name);
    if (span.flags != 0 || span.id != 0) {
        const bool has_waited = (span.flags & GHARIAL_SPAN_HAS_SUBMITTED) != 0;
        own_.add(span.flags, span.instance, span.id, has_waited ? span.begin - span.submitted : 0);
    }
    own_.finish(OwnRecord::span);
}

void Encoder::write(std::int32_t source, const record::ClockSnapshot& snapshot) {
    own_.write(OwnRecord::clock, source, snapshot.provider_time, relative(snapshot.time), snapshot.clock);
}

void Encoder::write(std::int32_t source, const record::InstanceName& name) {
    const std::int32_t key = values_[source].key_of(name.counter);
    if (key != 0 || name.counter == GHARIAL_ALL) {
        own_.write(OwnRecord::instance, source, key, name.instance, name.name);
    }
}

void Encoder::write(std::int32_t /*source*/, const record::TaskName& name) {
    own_.write(OwnRecord::task, name.pid, name.tid, name.name);
}

void Encoder::write(std::int32_t source, const record::QueueName& name) {
    own_.write(OwnRecord::queue, source, name.queue, name.name);
}

void Encoder::write(std::int32_t source, const record::StreamOpened& stream) {
    if (info_.is_plain && !is_gatords_greeting(stream.greeting)) {
        return;
    }
    if (streams_.try_emplace({source, stream.stream}, Stream{next_stream_id_}).second) {
        out_.begin_frame(apc::Frame::external);
        out_.p32(next_stream_id_++);
        out_.bytes(stream.greeting);
        out_.bytes("\n");
        out_.end_frame();
    }
}

void Encoder::write(std::int32_t source, const record::StreamClosed& stream) {
    if (const auto open = streams_.extract({source, stream.stream})) {
        close_stream(open.mapped().id);
    }
}

void Encoder::write(std::int32_t source, const record::PerfEvent& event) {
    std::int32_t& key = event_keys_[{source, event.event}];
    if (const std::int32_t counter_key = values_[source].key_of(event.counter); counter_key != 0) {
        key = counter_key;
    } else if (key == 0) {
        key = next_internal_key_--;
    }
    begin_attrs(AttrsMessage::event_attr);
    out_.bytes(event.attr);
    out_.p32(key);
    out_.end_frame();
    if ((event.flags & GHARIAL_PERF_SAMPLER) != 0) {
        own_.write(OwnRecord::sampler, key);
    }
}

void Encoder::write(std::int32_t source, const record::PerfIds& binding) {
    const auto key = event_keys_.find({source, binding.event});
    if (key == event_keys_.end()) {
        return;
    }
    begin_attrs(AttrsMessage::keys);
    out_.p32(static_cast<std::int32_t>(binding.ids.size()));
    for (const std::uint64_t id : binding.ids) {
        out_.p64(static_cast<std::int64_t>(id));
        out_.p32(key->second);
    }
    out_.end_frame();
}

void Encoder::write(std::int32_t /*source*/, const record::TraceFormat& format) {
    begin_attrs(format.kind == GHARIAL_TRACE_HEADER_PAGE    ? AttrsMessage::header_page
                : format.kind == GHARIAL_TRACE_HEADER_EVENT ? AttrsMessage::header_event
                                                            : AttrsMessage::format);
    out_.cstr(format.text);
    out_.end_frame();
}

void Encoder::write(std::int32_t /*source*/, const record::ExistingThread& thread) {
    begin_attrs(AttrsMessage::comm);
    out_.p32(thread.pid);
    out_.p32(thread.tid);
    out_.cstr(thread.image);
    out_.cstr(thread.name);
    out_.end_frame();
}

void Encoder::write(std::int32_t /*source*/, const record::ExistingMaps& maps) {
    begin_attrs(AttrsMessage::maps);
    out_.p32(maps.pid);
    out_.p32(maps.pid);
    out_.cstr(maps.lines);
    out_.end_frame();
}

void Encoder::write(std::int32_t /*source*/, const record::BuildId& file) {
    own_.write(OwnRecord::build_id, file.path, file.inode, file.id);
}

void Encoder::write(std::int32_t /*source*/, const record::AuxTimer& pair) {
    out_.begin_frame(apc::Frame::perf_sync);
    out_.p32(0);
    out_.p32(::getpid()); // as both the process and the thread that took the pair
    out_.p32(::getpid());
    for (const std::uint64_t number : {pair.ticks_per_second, pair.time, pair.ticks}) {
        out_.p64(static_cast<std::int64_t>(number));
    }
    out_.end_frame();
}

void Encoder::write(std::int32_t /*source*/, const record::CpuState& state) {
    begin_attrs(state.online != 0 ? AttrsMessage::online_cpu : AttrsMessage::offline_cpu);
    out_.p64(from_start(state.time));
    out_.p32(static_cast<std::int32_t>(state.cpu));
    out_.end_frame();
}

void Encoder::write(std::int32_t source, const record::Loss& loss) {
    own_.write(OwnRecord::loss, source, relative(loss.time), loss.cause, loss.count);
}

void Encoder::write(std::int32_t /*source*/, const record::Note& note) {
    own_.write(OwnRecord::note, note.provider, note.text);
}

void Encoder::write(std::int32_t /*source*/, const record::ProviderState& change) {
    const CapturedProvider& provider = info_.providers[change.provider];
    own_.write(OwnRecord::provider, change.provider, provider.name, provider.version, change.state, change.reason,
               provider.is_isolated, provider.rate, relative(change.time));
}

void Encoder::write(std::int32_t /*source*/, const record::KernelSymbols& symbols) {
    // gatord sends them as one message, and its readers may keep only the last.
    if (info_.is_plain) {
        kernel_symbols_ += symbols.lines;
    }
    const bool is_last = symbols.lines.empty();
    if (info_.is_plain ? is_last && !kernel_symbols_.empty() : !is_last) {
        write_kallsyms_frame(info_.is_plain ? kernel_symbols_ : symbols.lines, out_);
        std::string().swap(kernel_symbols_);
    }
}

void Encoder::write(std::int32_t /*source*/, const record::KernelBuildId& build) {
    begin_attrs(build.module.empty() ? AttrsMessage::kernel_build_id : AttrsMessage::module_build_id);
    if (!build.module.empty()) {
        out_.str(build.module);
    }
    out_.str(build.id);
    out_.end_frame();
}

} // namespace gharial::core
