#include "tools/barman/profile_writer.hpp"

#include <gharial/abi/ext/perf.h>
#include <gharial/abi/ext/spans.h>

#include <linux/perf_event.h>

#include <array>
#include <utility>

namespace gharial::tools::barman {
namespace {

constexpr std::uint64_t perf_event_id = 1;
constexpr std::uint32_t idle_queue = 0;

bool has_kind(const Dump& dump, DumpRecord::Kind kind) {
    return std::any_of(dump.records.begin(), dump.records.end(),
                       [&](const DumpRecord& record) { return record.kind == kind; });
}

} // namespace

ProfileWriter::ProfileWriter(const Dump& dump, const Timeline& timeline, core::RecordSink& out)
    : out_(out), cores_(dump.header.cores.size()) {
    perf_event_attr attr{};
    attr.type = PERF_TYPE_SOFTWARE;
    attr.size = sizeof attr;
    attr.config = PERF_COUNT_SW_CPU_CLOCK;
    attr.sample_period = timeline.sample_period;
    attr.sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME;
    attr.sample_id_all = 1;
    attr.context_switch = has_kind(dump, DumpRecord::Kind::task_switch) ? 1 : 0;
    out_.take_fields(0, core::record::PerfEvent{
                            0, GHARIAL_ALL, GHARIAL_PERF_SAMPLER, {reinterpret_cast<const char*>(&attr), sizeof attr}});
    out_.take_fields(0, core::record::PerfIds{0, {perf_event_id}});
    if (has_kind(dump, DumpRecord::Kind::halt)) {
        out_.take_fields(0, core::record::QueueName{idle_queue, "Idle"});
    }
}

void ProfileWriter::write_perf(const DumpRecord& record, std::uint32_t type, std::uint16_t misc, Threads::Id task) {
    struct {
        core::record::RawHeader raw;
        perf_event_header header;
        std::array<std::uint64_t, 4> words;
    } data{{.channel = record.core}, {type, misc, 0}, {}};
    const std::uint64_t ids = static_cast<std::uint64_t>(task.tid) << 32U | static_cast<std::uint32_t>(task.pid);
    const bool is_sample = type == PERF_RECORD_SAMPLE;
    // The lowest bit of a return address only says that the code is Thumb.
    data.words = is_sample ? std::array{perf_event_id, record.value & ~std::uint64_t{1}, ids, record.time}
                           : std::array{ids, record.time, perf_event_id, std::uint64_t{0}};
    data.header.size = sizeof data.header + (is_sample ? 4 : 3) * sizeof(std::uint64_t);
    out_.take(
        0, {core::RecordType::perf_data, std::as_bytes(std::span(&data, 1)).first(sizeof data.raw + data.header.size)});
}

void ProfileWriter::switch_to(const DumpRecord& record, Threads::Id next) {
    const std::optional<Threads::Id> last = std::exchange(cores_[record.core].running, next);
    if (last == next) {
        return;
    }
    // An interrupt may switch from a task that was idling, long before it can say that it woke.
    end_idle(record.core, record.time);
    if (last) {
        const std::uint16_t preempted = record.detail == 0 ? PERF_RECORD_MISC_SWITCH_OUT_PREEMPT : 0;
        write_perf(record, PERF_RECORD_SWITCH, PERF_RECORD_MISC_SWITCH_OUT | preempted, *last);
    }
    write_perf(record, PERF_RECORD_SWITCH, 0, next);
}

void ProfileWriter::end_idle(std::uint32_t number, std::uint64_t time, std::uint32_t flags) {
    if (const auto since = std::exchange(cores_[number].idle_since, std::nullopt)) {
        out_.take_fields(0, core::record::Span{.queue = idle_queue,
                                               .begin = *since,
                                               .end = std::max(*since, time),
                                               .name = "idle",
                                               .flags = flags | GHARIAL_SPAN_HAS_INSTANCE,
                                               .instance = number});
    }
}

void ProfileWriter::write(const DumpRecord& record, Threads::Id owner) {
    if (record.kind == DumpRecord::Kind::task_switch) {
        switch_to(record, owner);
    } else if (record.kind == DumpRecord::Kind::halt) {
        end_idle(record.core, record.time);
        cores_[record.core].idle_since = record.detail != 0 ? std::optional(record.time) : std::nullopt;
    } else if (record.has_pc()) {
        // Until its first switch, only samples say what a core runs.
        if (std::optional<Threads::Id>& running = cores_[record.core].running; !running) {
            running = owner;
        }
        write_perf(record, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, owner);
    }
}

void ProfileWriter::finish(std::uint64_t time) {
    for (std::uint32_t number = 0; number < cores_.size(); ++number) {
        end_idle(number, time, GHARIAL_SPAN_UNFINISHED);
    }
}

} // namespace gharial::tools::barman
