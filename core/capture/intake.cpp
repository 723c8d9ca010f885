#include "core/capture/intake.hpp"

#include <gharial/abi/ext/perf.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace gharial::core {
namespace {

template <typename Fields, typename Check>
bool decodes_and(const Record& record, Check check) {
    const auto fields = decode<Fields>(record.payload);
    return fields && check(*fields);
}

template <typename Fields>
bool decodes(const Record& record) {
    return decode<Fields>(record.payload).has_value();
}

bool is_greeting(std::string_view line) {
    constexpr std::size_t longest = 63;
    const bool is_plain =
        std::all_of(line.begin(), line.end(), [](char letter) { return letter >= ' ' && letter <= '~'; });
    return is_plain && !line.empty() && line.size() <= longest && !line.starts_with("GHARIAL ");
}

} // namespace

std::uint64_t Tally::all_lost() const {
    return std::accumulate(lost.begin(), lost.end(), std::uint64_t{0});
}

Tally& Tally::operator+=(const Tally& other) {
    samples += other.samples;
    values += other.values;
    gaps += other.gaps;
    std::transform(lost.begin(), lost.end(), other.lost.begin(), lost.begin(), std::plus());
    return *this;
}

Intake::Intake(std::int32_t source, std::vector<Counter> counters)
    : source_(source), counters_(std::move(counters)), totals_(counters_.size()) {}

void Intake::take(const Record& record, RecordSink& sink) {
    bool makes_sense = false;
    switch (record.type) {
    case RecordType::values:
        if (take_values(record.payload, sink)) {
            return;
        }
        break;
    case RecordType::perf_data:
    case RecordType::perf_aux:
    case RecordType::stream_data: makes_sense = check_raw(record); break;
    default: makes_sense = check_fields(record);
    }
    if (makes_sense) {
        sink.take(source_, record);
    } else {
        count_lost(apc::LossCause::malformed, 1);
    }
}

void Intake::set_lost_before_ring(apc::LossCause cause, std::uint64_t total) {
    if (std::uint64_t& known = lost_before_ring_[static_cast<int>(cause)]; total > known) {
        count_lost(cause, total - std::exchange(known, total));
    }
}

void Intake::report_losses(std::uint64_t time, RecordSink& sink) {
    for (int cause = 0; cause < apc::loss_cause_count; ++cause) {
        if (const std::uint64_t fresh = tally_.lost[cause] - std::exchange(reported_[cause], tally_.lost[cause])) {
            sink.take_fields(source_, record::Loss{time, static_cast<apc::LossCause>(cause), fresh});
        }
    }
}

bool Intake::take_values(Bytes payload, RecordSink& sink) {
    if (payload.size() % sizeof(gharial_value) != sizeof(std::uint64_t)) {
        return false;
    }
    const record::Values batch(payload);
    checked_values_.resize(std::max(checked_values_.size(), payload.size()));
    std::memcpy(checked_values_.data(), &batch.time, sizeof batch.time);
    std::size_t size = sizeof batch.time;
    for (gharial_value value : batch.values) {
        if (value.counter >= counters_.size() || !counters_[value.counter].is_recorded ||
            value.type > GHARIAL_VALUE_MISSING || value.pid < 0 || value.tid < 0 ||
            (value.instance > INT32_MAX && (value.instance != GHARIAL_ALL || value.type != GHARIAL_VALUE_MISSING))) {
            count_lost(apc::LossCause::malformed, 1);
            continue;
        }
        if (value.type == GHARIAL_VALUE_FLOAT && !std::isfinite(value.as.real)) {
            value.type = GHARIAL_VALUE_MISSING;
        }
        const std::uint32_t bits = counters_[value.counter].total_bits;
        if (bits == 0 || value.type == GHARIAL_VALUE_MISSING || totals_.to_increase(value, bits)) {
            ++(value.type == GHARIAL_VALUE_MISSING ? tally_.gaps : tally_.values);
            std::memcpy(checked_values_.data() + size, &value, sizeof value);
            size += sizeof value;
        }
    }
    if (size > sizeof batch.time) {
        sink.take(source_, {RecordType::values, {checked_values_.data(), size}});
    }
    return true;
}

bool Intake::check_raw(const Record& record) {
    if (record.payload.size() <= sizeof(record::RawHeader)) {
        return false;
    }
    const auto raw = load<record::RawHeader>(record.payload.data());
    if (record.type == RecordType::stream_data) {
        return open_streams_.contains(raw.channel);
    }
    if (raw.channel > INT32_MAX || record.type == RecordType::perf_aux) {
        return raw.channel <= INT32_MAX;
    }
    const Bytes data = record.payload.subspan(sizeof raw);
    std::uint64_t samples = 0;
    std::uint64_t lost = 0;
    const std::size_t well_formed = for_each_perf_record(data, [&](const perf_event_header& header, Bytes whole) {
        if (header.type == PERF_RECORD_SAMPLE) {
            samples += perf_events_.is_profile_sample(whole) ? 1 : 0;
        } else {
            lost += perf_records_lost(header, whole);
        }
    });
    if (well_formed != data.size()) {
        return false;
    }
    tally_.samples += samples;
    count_lost(apc::LossCause::kernel, lost);
    return true;
}

bool Intake::check_fields(const Record& record) {
    using namespace record;
    switch (record.type) {
    case RecordType::failed_read:
        tally_.gaps +=
            std::count_if(counters_.begin(), counters_.end(), [](const Counter& one) { return one.is_recorded; });
        return decodes<FailedRead>(record);
    case RecordType::powered_off:
        return decodes_and<PoweredOff>(record, [this](const PoweredOff& period) {
            totals_.restart(period.instance);
            return period.from <= period.to;
        });
    case RecordType::span: return decodes_and<Span>(record, [](const Span& span) { return span.begin <= span.end; });
    case RecordType::stream_opened:
        return decodes_and<StreamOpened>(record, [this](const StreamOpened& stream) {
            if (is_greeting(stream.greeting)) {
                open_streams_.insert(stream.stream);
            }
            return is_greeting(stream.greeting);
        });
    case RecordType::stream_closed:
        return decodes_and<StreamClosed>(
            record, [this](const StreamClosed& stream) { return open_streams_.erase(stream.stream) != 0; });
    case RecordType::perf_event:
        return decodes_and<PerfEvent>(record, [this](const PerfEvent& event) { return perf_events_.declare(event); });
    case RecordType::perf_ids:
        return decodes_and<PerfIds>(record, [this](const PerfIds& ids) { return perf_events_.bind(ids); });
    case RecordType::trace_format:
        return decodes_and<TraceFormat>(
            record, [](const TraceFormat& format) { return format.kind <= GHARIAL_TRACE_HEADER_EVENT; });
    case RecordType::clock_snapshot: return decodes<ClockSnapshot>(record);
    case RecordType::instance_name: return decodes<InstanceName>(record);
    case RecordType::task_name: return decodes<TaskName>(record);
    case RecordType::queue_name: return decodes<QueueName>(record);
    case RecordType::existing_thread: return decodes<ExistingThread>(record);
    case RecordType::existing_maps: return decodes<ExistingMaps>(record);
    case RecordType::build_id: return decodes<BuildId>(record);
    case RecordType::cpu_state: return decodes<CpuState>(record);
    case RecordType::restate_begin: return true;
    case RecordType::restate_end: return decodes<RestateEnd>(record);
    default: return false;
    }
}

} // namespace gharial::core
