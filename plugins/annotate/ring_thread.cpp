#include "plugins/annotate/ring_thread.hpp"

#include <algorithm>
#include <cstring>

namespace gharial::annotate {
namespace {

struct OpenSpan {
    std::uint64_t begin;
    std::size_t name_offset;
};

template <typename Value>
Value value_at(const char* bytes) {
    Value value{};
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

/// Signed LEB128.
std::string packed_numbers(std::initializer_list<std::uint64_t> numbers) {
    std::string bytes;
    for (std::uint64_t number : numbers) {
        for (; number > 63; number >>= 7U) {
            bytes += static_cast<char>(number | 0x80U);
        }
        bytes += static_cast<char>(number);
    }
    return bytes;
}

} // namespace

void RingThread::take(const RingRecord& record) {
    const auto [kind, size, word] = record.header;
    if (record.is_from_sampler() && tid_ != 0) {
        process_->allowance->credit -= process_->may_sample_freely ? 0 : static_cast<double>(record.stored.size());
        return process_->sampler.add(tid_, record.stored);
    }
    process_->allowance->credit -= static_cast<double>(record.stored.size());
    if (kind == GHARIAL_RECORD_THREAD) {
        return introduce(static_cast<std::int32_t>(word), record.payload.substr(0, 16));
    }
    if (tid_ == 0) {
        return; // it was written before the thread knew of this capture
    }
    switch (kind) {
    case GHARIAL_RECORD_THREAD_END: return end();
    case GHARIAL_RECORD_MESSAGE: return take_message(word, record.payload);
    case GHARIAL_RECORD_PART: return take_part(word, record.payload);
    case GHARIAL_RECORD_BEGIN:
    case GHARIAL_RECORD_END: {
        if (record.payload.size() < sizeof(std::uint64_t)) {
            return process_->lose_to_damage();
        }
        const auto time = value_at<std::uint64_t>(record.payload.data());
        return kind == GHARIAL_RECORD_END ? end_span(time) : begin_span(time, record.payload.substr(sizeof time));
    }
    default: return;
    }
}

void RingThread::take_definition(const RingRecord& record) {
    process_->allowance->credit -= static_cast<double>(record.stored.size());
    if (record.is_from_sampler()) {
        process_->sampler.add(0, record.stored);
    } else if (record.header.kind == GHARIAL_RECORD_MESSAGE) {
        tid_ = process_->ids.pid();
        take_message(record.header.word, record.payload);
    }
}

void RingThread::introduce(std::int32_t own_tid, std::string_view name) {
    constexpr double cost_of_thread = 1024;
    process_->allowance->credit -= cost_of_thread;
    if (tid_ == 0 || own_tid != own_tid_) {
        end();
        own_tid_ = own_tid;
        tid_ = process_->ids.tid(own_tid);
    }
    name_ = name.substr(0, name.find('\0'));
    restate();
}

void RingThread::restate() const {
    if (!name_.empty()) {
        process_->context.host.names(&gharial_host_names::name_task, process_->ids.pid(), tid_, name_.c_str());
    }
}

void RingThread::end() {
    for (dropped_depth_ = 0; depth_ > 0;) {
        end_span(std::nullopt);
    }
    process_->span_bytes -= spans_.capacity();
    std::vector<char>().swap(spans_);
    drop_parts();
    if (stream_ != 0) {
        process_->context.streams.close(stream_);
    }
    *this = RingThread(*process_);
}

void RingThread::take_message(std::uint32_t type, std::string_view body) {
    Context& context = process_->context;
    if (stream_ == 0) {
        stream_ = context.new_stream();
        context.streams.open(stream_, {.tid = tid_, .pid = process_->ids.pid()});
    }
    if (type > UINT8_MAX || !context.streams.add(stream_, static_cast<std::uint8_t>(type), body)) {
        process_->lose_to_damage();
    }
}

// The program counts a message that it could not finish.
void RingThread::take_part(std::uint32_t offset, std::string_view payload) {
    if (payload.size() < sizeof part_) {
        return process_->lose_to_damage();
    }
    if (offset == 0) {
        drop_parts();
        const auto part = value_at<gharial_record_part>(payload.data());
        if (!process_->allowances.hold(*process_->allowance, part.body_size)) {
            return process_->lose("its images need more than half of annotate.image_memory_kib");
        }
        part_ = part;
        parts_.reserve(part.body_size);
    }
    payload.remove_prefix(sizeof part_);
    if (part_.body_size == 0) {
        return;
    }
    if (offset != parts_.size() || payload.size() > part_.body_size - offset) {
        process_->lose_to_damage();
        drop_parts();
    } else if ((parts_ += payload).size() == part_.body_size) {
        take_message(part_.type, parts_);
        drop_parts();
    }
}

void RingThread::drop_parts() {
    process_->allowances.release(*process_->allowance, std::exchange(part_, {}).body_size);
    std::string().swap(parts_);
}

void RingThread::begin_span(std::uint64_t time, std::string_view name) {
    constexpr std::size_t most_span_bytes = std::size_t{1} << 20;
    constexpr std::size_t longest_span_name = 1024;
    name = name.substr(0, longest_span_name);
    const OpenSpan span{time, spans_.size()};
    const std::size_t needed = span.name_offset + name.size() + 1 + sizeof span;
    const std::size_t growth = needed > spans_.capacity() ? needed + needed / 2 - spans_.capacity() : 0;
    if (dropped_depth_ != 0 || depth_ == GHARIAL_LINK_DEPTH || process_->span_bytes + growth > most_span_bytes) {
        ++dropped_depth_;
        return process_->lose("it has too many spans open at once");
    }
    if (growth != 0) {
        process_->span_bytes -= spans_.capacity();
        spans_.reserve(spans_.capacity() + growth);
        process_->span_bytes += spans_.capacity();
    }
    spans_.resize(needed);
    name.copy(&spans_[span.name_offset], name.size());
    std::memcpy(&spans_[needed - sizeof span], &span, sizeof span);
    ++depth_;
    if (process_->context.request.plain_apc()) {
        write_as_text(time, name.empty() ? " " : name);
    }
}

void RingThread::end_span(std::optional<std::uint64_t> time) {
    if (dropped_depth_ != 0) {
        --dropped_depth_;
        return;
    }
    if (depth_ == 0) {
        return; // it began before the capture
    }
    const Host& host = process_->context.host;
    const auto span = value_at<OpenSpan>(&spans_[spans_.size() - sizeof(OpenSpan)]);
    const std::uint64_t end = time.value_or(process_->latest);
    if (span.begin < process_->earliest || end < span.begin || end > process_->latest) {
        process_->lose("its times are not the recorder's, as in a time namespace");
    } else if (process_->context.request.plain_apc()) {
        write_as_text(end, "");
    } else {
        // A span never waits for room, so wait first. Then a flood fills only its own ring.
        const auto room = static_cast<std::uint32_t>(spans_.size() - span.name_offset + 2 * sizeof(gharial_span));
        if (host.raw(&gharial_host_raw::reserve, GHARIAL_RAW_STREAM, 0U, 0U, room, GHARIAL_RAW_WAIT) != nullptr) {
            host.raw(&gharial_host_raw::commit, 0U);
        }
        host.emit_span({.queue = library_span_queue,
                        .begin = span.begin,
                        .end = end,
                        .pid = process_->ids.pid(),
                        .tid = tid_,
                        .name = &spans_[span.name_offset],
                        .flags = GHARIAL_SPAN_NESTED | (time ? 0U : std::uint32_t{GHARIAL_SPAN_UNFINISHED})});
    }
    spans_.resize(span.name_offset);
    --depth_;
}

// Streamline knows no spans, so it gets a channel for each depth.
void RingThread::write_as_text(std::uint64_t time, std::string_view text) {
    using annotate_wire::Type;
    constexpr std::uint32_t span_group = 1U << 30;
    const std::uint32_t channel = span_group + depth_;
    if (named_channels_ == 0) {
        take_message(static_cast<std::uint32_t>(Type::group_name), packed_numbers({time, span_group}) + "Spans");
    }
    if (named_channels_ < depth_) {
        named_channels_ = depth_;
        take_message(static_cast<std::uint32_t>(Type::channel_name),
                     packed_numbers({time, channel, span_group}) + "Depth " + std::to_string(depth_));
    }
    take_message(static_cast<std::uint32_t>(Type::text), packed_numbers({time, channel}) += text);
}

void RingThread::forget_spans() {
    spans_.clear();
    depth_ = dropped_depth_ = 0;
}

} // namespace gharial::annotate
