#include "tools/capture/perf_frame.hpp"

#include "core/base/format.hpp"
#include "tools/capture/perf_sample.hpp"

#include <linux/perf_event.h>
#include <sys/mman.h>

namespace gharial::tools {
namespace {

constexpr std::uint64_t trailer_fields = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID |
                                         PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER;
constexpr std::uint16_t misc_has_build_id = 1U << 14U;

std::string_view padded_text(const Cursor& body) {
    return body.rest().substr(0, body.rest().find('\0'));
}

/// Nothing for data, and for the kernel's own maps.
std::optional<MapRecord> parse_map(Cursor& body, std::uint32_t type, std::uint16_t misc, Time time) {
    MapRecord map{.time = time, .pid = body.i32()};
    body.i32();
    map.start = body.u64();
    map.end = map.start + body.u64();
    map.offset = body.u64();
    bool executable = (misc & PERF_RECORD_MISC_MMAP_DATA) == 0;
    if (type == PERF_RECORD_MMAP2) {
        Cursor identity(body.take(24));
        if ((misc & misc_has_build_id) != 0) {
            const std::uint32_t size = identity.u32() & 0xffU;
            map.build_id = identity.take(size);
        } else {
            identity.u64(); // the device
            map.inode = identity.u64();
        }
        executable = (body.u32() & PROT_EXEC) != 0;
        body.u32();
    }
    map.path = padded_text(body);
    return executable && map.pid >= 0 ? std::optional(map) : std::nullopt;
}

ForkRecord parse_fork(Cursor& body) {
    ForkRecord fork;
    fork.child.pid = body.i32();
    fork.parent.pid = body.i32();
    fork.child.tid = body.i32();
    fork.parent.tid = body.i32();
    return fork;
}

} // namespace

void PerfFrameDecoder::decode(Cursor& frame) {
    // In a capture that is still arriving, the summary comes after this decoder is made.
    const std::optional<Summary>& summary = pass_.index.summary();
    start_ = summary ? static_cast<std::uint64_t>(summary->start) : 0;
    const std::int32_t cpu = frame.p32();
    while (!frame.empty()) {
        const std::uint32_t size = frame.u32();
        const std::size_t present = std::min<std::size_t>(size, frame.left());
        Cursor block(frame.take(present));
        while (!block.empty()) {
            decode_record(block, cpu);
        }
        if (present < size) {
            throw Malformed("perf data runs past the end of its frame");
        }
    }
}

bool PerfFrameDecoder::wanted(std::uint32_t type) const {
    // Types from 64 on belong to the perf tool, and have no trailer.
    constexpr std::uint32_t first_user_type = 64;
    if (pass_.depth == Depth::everything) {
        return type < first_user_type;
    }
    return type == PERF_RECORD_MMAP || type == PERF_RECORD_MMAP2 || type == PERF_RECORD_COMM ||
           type == PERF_RECORD_FORK || type == PERF_RECORD_EXIT;
}

void PerfFrameDecoder::decode_record(Cursor& block, std::int32_t cpu) {
    const auto first = static_cast<std::uint64_t>(block.p64());
    const Header header{static_cast<std::uint32_t>(first), static_cast<std::uint16_t>(first >> 32U), cpu};
    const auto size = static_cast<std::size_t>(first >> 48U);
    if (size < 8 || size % 8 != 0) {
        throw Malformed(core::formatted("a perf record cannot be {} bytes long", size));
    }
    if (!wanted(header.type)) {
        block.skip_packed(size / 8 - 1);
        return;
    }
    words_.resize(size / 8 - 1);
    for (std::uint64_t& word : words_) {
        word = static_cast<std::uint64_t>(block.p64());
    }
    const PerfEvent* event = owner(header.type == PERF_RECORD_SAMPLE);
    if (event == nullptr) {
        ++pass_.unowned_records;
    } else if (header.type == PERF_RECORD_SAMPLE) {
        decode_sample(header, *event);
    } else {
        decode_side_band(header, *event);
    }
}

// All events of a capture keep their id in the same place, so any of them says where to look.
const PerfEvent* PerfFrameDecoder::owner(bool is_sample) const {
    if (pass_.index.events().empty()) {
        return nullptr;
    }
    const PerfEvent& any = pass_.index.events().begin()->second;
    const std::uint64_t layout = is_sample || any.sample_id_all ? any.sample_type : 0;
    if ((layout & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)) == 0) {
        return &any;
    }
    const std::uint64_t between = is_sample ? PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR
                                            : PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU;
    const std::size_t from_edge = (layout & PERF_SAMPLE_IDENTIFIER) != 0 ? 0 : std::popcount(layout & between);
    if (from_edge >= words_.size()) {
        throw Malformed("a perf record is too short to hold its id");
    }
    return pass_.index.event_with_id(words_[is_sample ? from_edge : words_.size() - 1 - from_edge]);
}

Time PerfFrameDecoder::relative(std::uint64_t perf_time) {
    return pass_.saw(static_cast<Time>(perf_time - start_));
}

void PerfFrameDecoder::decode_sample(const Header& header, const PerfEvent& event) {
    Sample sample{.event = &event,
                  .cpu = header.cpu,
                  .mode = static_cast<std::uint16_t>(header.misc & PERF_RECORD_MISC_CPUMODE_MASK)};
    parse_sample(words_, sample, readings_);
    if ((event.sample_type & PERF_SAMPLE_TIME) != 0) {
        sample.time = relative(static_cast<std::uint64_t>(sample.time));
    }
    pass_.sinks.send(&Sink::on_sample, sample);
}

void PerfFrameDecoder::decode_side_band(const Header& header, const PerfEvent& event) {
    const std::uint64_t layout = event.sample_id_all ? event.sample_type & trailer_fields : 0;
    Cursor trailer({reinterpret_cast<const char*>(words_.data()), words_.size() * 8});
    Cursor body(trailer.take(trailer.left() - 8 * std::popcount(layout)));
    const Task task = (layout & PERF_SAMPLE_TID) != 0 ? Task{trailer.i32(), trailer.i32()} : Task{};
    const Time time = (layout & PERF_SAMPLE_TIME) != 0 ? relative(trailer.u64()) : 0;

    switch (header.type) {
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
        if (const auto map = parse_map(body, header.type, header.misc, time)) {
            pass_.sinks.send(&Sink::on_map, *map);
        }
        break;
    case PERF_RECORD_COMM:
        pass_.sinks.send(&Sink::on_name, NameRecord{.time = time,
                                                    .task = {body.i32(), body.i32()},
                                                    .name = padded_text(body),
                                                    .is_exec = (header.misc & PERF_RECORD_MISC_COMM_EXEC) != 0});
        break;
    case PERF_RECORD_FORK: {
        ForkRecord fork = parse_fork(body);
        fork.time = time;
        pass_.sinks.send(&Sink::on_fork, fork);
        break;
    }
    case PERF_RECORD_EXIT: pass_.sinks.send(&Sink::on_exit, parse_fork(body).child, time, header.cpu); break;
    case PERF_RECORD_AUX:
        body.take(16); // the offset and the size
        pass_.sinks.send(&Sink::on_aux, AuxRecord{.truncated = (body.u64() & PERF_AUX_FLAG_TRUNCATED) != 0});
        break;
    case PERF_RECORD_SWITCH:
    case PERF_RECORD_SWITCH_CPU_WIDE:
        pass_.sinks.send(&Sink::on_switch,
                         SwitchRecord{.time = time,
                                      .task = task,
                                      .cpu = header.cpu,
                                      .is_out = (header.misc & PERF_RECORD_MISC_SWITCH_OUT) != 0,
                                      .preempted = (header.misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT) != 0});
        break;
    case PERF_RECORD_LOST: body.u64(); [[fallthrough]];
    case PERF_RECORD_LOST_SAMPLES:
        if (!pass_.index.has_own_stream()) {
            pass_.sinks.send(&Sink::on_perf_loss, time, header.cpu, body.u64());
        }
        break;
    default: break;
    }
}

} // namespace gharial::tools
