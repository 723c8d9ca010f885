#include "core/capture/intake.hpp"

#include "core/base/clock.hpp"
#include "core/capture/description_checks.hpp"

#include <gharial/abi/ext/spans.h>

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

bool is_of_stream(const Record& record) {
    return record.type == RecordType::stream_data || record.type == RecordType::stream_description;
}

constexpr std::size_t most_open_streams = 1 << 16;
constexpr std::size_t most_running_jobs = 1 << 12;

/// A time of 0 was on a clock that had no pair.
bool is_coherent(const record::Span& span) {
    return span.queue != GHARIAL_ALL && span.begin != 0 && span.begin <= span.end &&
           ((span.flags & GHARIAL_SPAN_HAS_INSTANCE) == 0 || span.instance <= INT32_MAX) &&
           ((span.flags & GHARIAL_SPAN_HAS_SUBMITTED) == 0 || (span.submitted != 0 && span.submitted <= span.begin));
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

Intake::Intake(std::int32_t source, std::vector<Counter> counters, std::size_t cpu_count, std::uint64_t opened)
    : source_(source), counters_(std::move(counters)), cpu_count_(cpu_count),
      earliest_(std::max(opened, 60 * second + 1) - 60 * second), totals_(counters_.size(), opened) {}

void Intake::take(const Record& record, std::uint64_t time, RecordSink& sink) {
    latest_ = time + second;
    totals_.set_time(time);
    bool makes_sense = false;
    if (record.type == RecordType::values) {
        makes_sense = take_values(record.payload, sink);
    } else if (record.type == RecordType::perf_data) {
        makes_sense = check_raw(record) && take_perf_data(record.payload, sink);
    } else if (record.type == RecordType::span) {
        makes_sense = take_span(record, sink);
    } else {
        const bool is_raw = record.type == RecordType::perf_aux || is_of_stream(record);
        makes_sense = is_raw ? check_raw(record) : check_fields(record);
        if (makes_sense) {
            sink.take(source_, record);
        }
    }
    count_lost(apc::LossCause::malformed, makes_sense ? 0 : 1);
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

void Intake::end_run(std::uint64_t time, RecordSink& sink) {
    for (const auto& [job, payload] : std::exchange(running_jobs_, {})) {
        auto span = *decode<record::Span>(payload);
        span.end = std::max(span.begin, time);
        sink.take_fields(source_, span);
    }
    if (std::exchange(is_restating_, false)) {
        sink.take_fields(source_, record::RestateEnd{0});
    }
    for (const std::uint32_t stream : std::exchange(open_streams_, {})) {
        sink.take_fields(source_, record::StreamClosed{stream});
    }
}

void Intake::begin_run(const std::vector<Counter>& granted) {
    for (std::size_t index = 0; index < std::min(granted.size(), counters_.size()); ++index) {
        counters_[index].total_bits = granted[index].total_bits;
        counters_[index].is_surplus = granted[index].is_recorded && !counters_[index].is_recorded;
    }
    totals_.restart(GHARIAL_ALL);
    lost_before_ring_ = {};
}

bool Intake::take_span(const Record& record, RecordSink& sink) {
    const auto span = decode<record::Span>(record.payload);
    if (!span || !is_coherent(*span) || !is_plausible(span->end)) {
        return false;
    }
    const std::pair job(span->queue, span->id);
    if (span->id == 0 || (span->flags & GHARIAL_SPAN_UNFINISHED) == 0) {
        running_jobs_.erase(job);
        sink.take(source_, record);
    } else if (running_jobs_.size() < most_running_jobs || running_jobs_.contains(job)) {
        running_jobs_[job].assign(record.payload.begin(), record.payload.end());
    } else {
        count_lost(apc::LossCause::buffer_full, 1);
    }
    return true;
}

bool Intake::take_values(Bytes payload, RecordSink& sink) {
    if (payload.size() % sizeof(gharial_value) != sizeof(std::uint64_t)) {
        return false;
    }
    const record::Values batch(payload);
    if (!is_plausible(batch.time)) {
        count_lost(apc::LossCause::malformed, batch.values.size());
        return true;
    }
    scratch_.resize(std::max(scratch_.size(), payload.size()));
    std::memcpy(scratch_.data(), &batch.time, sizeof batch.time);
    std::size_t size = sizeof batch.time;
    for (gharial_value value : batch.values) {
        if (value.counter >= counters_.size() || !counters_[value.counter].is_recorded ||
            value.type > GHARIAL_VALUE_MISSING || value.pid < 0 || value.tid < 0 ||
            (value.instance > INT32_MAX && (value.instance != GHARIAL_ALL || value.type != GHARIAL_VALUE_MISSING))) {
            const bool is_surplus = value.counter < counters_.size() && counters_[value.counter].is_surplus;
            count_lost(apc::LossCause::malformed, is_surplus ? 0 : 1);
            continue;
        }
        if (value.type == GHARIAL_VALUE_REAL && !std::isfinite(value.as.real)) {
            value.type = GHARIAL_VALUE_MISSING;
        }
        const std::uint32_t bits = value.type == GHARIAL_VALUE_MISSING ? 0 : counters_[value.counter].total_bits;
        const auto outcome = bits != 0 ? totals_.to_increase(value, bits) : RunningTotals::Outcome::value;
        if (outcome == RunningTotals::Outcome::value) {
            ++(value.type == GHARIAL_VALUE_MISSING ? tally_.gaps : tally_.values);
            std::memcpy(scratch_.data() + size, &value, sizeof value);
            size += sizeof value;
        } else if (outcome == RunningTotals::Outcome::no_room) {
            count_lost(apc::LossCause::buffer_full, 1);
        }
    }
    if (size > sizeof batch.time) {
        sink.take(source_, {RecordType::values, {scratch_.data(), size}});
    }
    return true;
}

bool Intake::take_perf_data(Bytes payload, RecordSink& sink) {
    const auto checked_owner = [this](const perf_event_header& header, Bytes whole) {
        const PerfEvents::Event* event = perf_events_.owner_of(header, whole);
        return event != nullptr && event->layout.fits(header, whole) ? event : nullptr;
    };
    const Bytes data = payload.subspan(sizeof(record::RawHeader));
    std::uint64_t bad = 0;
    const std::size_t framed = for_each_perf_record(data, [&](const perf_event_header& header, Bytes whole) {
        const PerfEvents::Event* event = checked_owner(header, whole);
        if (event == nullptr) {
            ++bad;
        } else if (header.type == PERF_RECORD_SAMPLE) {
            tally_.samples += event->is_sampler ? 1 : 0;
        } else {
            count_lost(apc::LossCause::kernel, perf_records_lost(header, whole));
        }
    });
    if (bad == 0 && framed == data.size()) {
        sink.take(source_, {RecordType::perf_data, payload});
    } else if (filter_perf_records(payload, scratch_, checked_owner)) {
        sink.take(source_, {RecordType::perf_data, scratch_});
    }
    count_lost(apc::LossCause::malformed, bad);
    return framed == data.size();
}

bool Intake::check_raw(const Record& record) const {
    if (record.payload.size() <= sizeof(record::RawHeader)) {
        return false;
    }
    const std::uint32_t channel = load<record::RawHeader>(record.payload.data()).channel;
    return is_of_stream(record) ? open_streams_.contains(channel) : channel < cpu_count_;
}

bool Intake::check_fields(const Record& record) {
    using namespace record;
    switch (record.type) {
    case RecordType::failed_read:
        tally_.gaps +=
            std::count_if(counters_.begin(), counters_.end(), [](const Counter& one) { return one.is_recorded; });
        return decodes_and<FailedRead>(record, [this](const FailedRead& read) { return is_plausible(read.time); });
    case RecordType::powered_off:
        return decodes_and<PoweredOff>(record, [this](const PoweredOff& period) {
            totals_.restart(period.instance);
            return period.from <= period.to && is_plausible(period.to);
        });
    case RecordType::stream_opened:
        return decodes_and<StreamOpened>(record, [this](const StreamOpened& stream) {
            const bool is_good = is_stream_greeting(stream.greeting) && open_streams_.size() < most_open_streams;
            if (is_good) {
                open_streams_.insert(stream.stream);
            }
            return is_good;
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
            record, [](const TraceFormat& format) { return is_trace_format(format.kind, format.text); });
    case RecordType::clock_snapshot: return decodes<ClockSnapshot>(record);
    case RecordType::instance_name: return decodes<InstanceName>(record);
    case RecordType::task_name: return decodes<TaskName>(record);
    case RecordType::queue_name: return decodes<QueueName>(record);
    case RecordType::existing_thread: return decodes<ExistingThread>(record);
    case RecordType::existing_maps:
        return decodes_and<ExistingMaps>(record, [](const ExistingMaps& maps) { return are_maps_lines(maps.lines); });
    case RecordType::aux_timer: return decodes<AuxTimer>(record);
    case RecordType::build_id: return decodes<BuildId>(record);
    case RecordType::cpu_state:
        return decodes_and<CpuState>(
            record, [this](const CpuState& state) { return state.cpu < cpu_count_ && is_plausible(state.time); });
    case RecordType::restate_begin: is_restating_ = true; return true;
    case RecordType::restate_end: is_restating_ = false; return decodes<RestateEnd>(record);
    default: return false;
    }
}

} // namespace gharial::core
