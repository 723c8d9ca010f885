#include "core/flight/dump.hpp"

#include "core/apc/capture_writer.hpp"
#include "core/base/clock.hpp"
#include "core/base/format.hpp"
#include "core/buffer/perf_records.hpp"
#include "core/capture/kernel_symbols.hpp"

namespace gharial::core {
namespace {

/// Passes on one provider's descriptions, and the data that falls in the window.
class Replay {
public:
    Replay(const Dump& dump, std::int32_t source, RecordSink& sink)
        : from_(dump.from), to_(dump.ending ? never : dump.to), source_(source), sink_(sink) {}

    void run(const History::Snapshot& history) {
        history.context.for_each([this](const Record& record) { take(record, 0); });
        is_restating_ = history.starts_within_restatement;
        for (const History::Chunk& chunk : history.chunks) {
            chunk.records->for_each([&](const Record& record) { take(record, chunk.last_arrival); });
        }
    }

private:
    void take(const Record& record, std::uint64_t arrival) {
        if (record.type == RecordType::restate_begin || record.type == RecordType::restate_end) {
            is_restating_ = record.type == RecordType::restate_begin;
        } else if (record.type == RecordType::perf_data) {
            take_perf_data(record);
        } else if (is_description(record.type) ? !is_restating_ : is_in_window(record, arrival)) {
            events_.learn(record);
            sink_.take(source_, record);
        }
    }

    void take_perf_data(const Record& record) {
        const auto wanted = [this](const perf_event_header& header, Bytes whole) {
            const PerfEvents::Event* event = events_.owner_of(header, whole);
            if (event == nullptr) {
                return false; // its description did not fit in memory
            }
            const std::uint64_t time = event->layout.time_of(header.type == PERF_RECORD_SAMPLE, whole).value_or(from_);
            return time <= to_ && (time >= from_ || is_perf_description(header));
        };
        if (filter_perf_records(record.payload, scratch_, wanted)) {
            sink_.take(source_, {RecordType::perf_data, scratch_});
        }
    }

    bool is_in_window(const Record& record, std::uint64_t arrival) const {
        switch (record.type) {
        case RecordType::values:
        case RecordType::failed_read:
        case RecordType::clock_snapshot: {
            const auto time = load<std::uint64_t>(record.payload.data());
            return time >= from_ && time <= to_;
        }
        case RecordType::span: {
            const auto span = *decode<record::Span>(record.payload);
            return span.end >= from_ && span.begin <= to_;
        }
        case RecordType::powered_off: {
            const auto period = *decode<record::PoweredOff>(record.payload);
            return period.to >= from_ && period.from <= to_;
        }
        // A loss is dated when it is noticed, which may be after the window.
        case RecordType::loss: return decode<record::Loss>(record.payload)->time >= from_;
        default: return arrival >= from_;
        }
    }

    std::uint64_t from_, to_;
    std::int32_t source_;
    RecordSink& sink_;
    PerfEvents events_;
    std::vector<std::byte> scratch_;
    bool is_restating_ = false;
};

} // namespace

std::vector<std::string> write_dump(const Dump& dump, const CaptureInfo& info, const std::string& root,
                                    FrameSink& file) {
    CaptureWriter writer(info, dump.from, file);
    writer.mark_as_dump(dump.trigger_time, dump.cause);
    dump.host_records.for_each([&](const Record& record) { writer.take(apc::no_provider, record); });

    std::vector<std::string> warnings;
    std::int32_t source = 0;
    for (const History::Snapshot& history : dump.providers) {
        const auto warn = [&](const std::string& text) {
            writer.take_fields(apc::no_provider, record::Note{source, text});
            warnings.push_back(formatted("{}: {}", info.providers[source].name, text));
        };
        if (history.forgotten_until > dump.from) {
            warn(formatted(
                "the flight recorder's memory held only the last {:.2f} s of {:.2f} s; raise --flight-memory",
                to_seconds(dump.to - std::min(dump.to, history.forgotten_until)), to_seconds(dump.to - dump.from)));
        }
        if (history.lacks_descriptions) {
            warn("the flight recorder's memory could not hold all of its names and maps; raise --flight-memory");
        }
        Replay(dump, source++, writer).run(history);
    }
    if (info.wants_kernel_symbols) {
        read_kernel_symbols(root, writer);
    }
    writer.finish(dump.to, dump.ending.value_or(apc::Ending{.cause = dump.cause}));
    return warnings;
}

} // namespace gharial::core
