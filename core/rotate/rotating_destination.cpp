#include "core/rotate/rotating_destination.hpp"

#include "core/base/clock.hpp"
#include "core/base/format.hpp"

namespace gharial::core {
namespace {

constexpr std::size_t context_slack = std::size_t{64} << 10;
constexpr std::size_t largest_context = std::size_t{32} << 20;

/// Nothing for a stream's bytes, whose times only their reader knows.
std::optional<std::uint64_t> time_of(const Record& record) {
    switch (record.type) {
    case RecordType::values:
    case RecordType::failed_read:
    case RecordType::clock_snapshot: return load<std::uint64_t>(record.payload.data());
    case RecordType::span: return decode<record::Span>(record.payload)->end;
    case RecordType::powered_off: return decode<record::PoweredOff>(record.payload)->to;
    case RecordType::loss: return decode<record::Loss>(record.payload)->time;
    default: return std::nullopt;
    }
}

} // namespace

RotatingDestination::Source::Source() : context(context_slack) {}

RotatingDestination::RotatingDestination(const CaptureInfo& info, std::uint64_t start, FrameSink& first, Setup setup,
                                         Console& console)
    : info_(info), setup_(std::move(setup)), console_(console), sources_(info.providers.size()),
      current_(std::make_unique<StreamingDestination>(info, start, first, setup_.root, setup_.wake_fd)),
      current_file_(&first), current_start_(start), due_(start + from_seconds(setup_.plan.period_seconds)) {}

void RotatingDestination::take(std::int32_t source, const Record& record) {
    if (source == apc::no_provider) {
        host_records_.append(record);
        return take_description(source, record);
    }
    if (Context& context = sources_[source].context; context.learn(record, largest_context)) {
        sources_[source].events.learn(record);
        if (is_description(record.type) && !context.is_restating()) {
            take_description(source, record);
        }
        return;
    }
    current_data_bytes_ += record.payload.size();
    if (previous_ && record.type == RecordType::perf_data) {
        return divide_perf_data(source, record);
    }
    const bool is_earlier = previous_ && time_of(record).value_or(never) < current_start_;
    (is_earlier ? previous_ : current_)->take(source, record);
}

void RotatingDestination::take_description(std::int32_t source, const Record& record) {
    if (previous_) {
        previous_->take(source, record);
    }
    current_->take(source, record);
}

void RotatingDestination::divide_perf_data(std::int32_t source, const Record& record) {
    const auto is_earlier = [&](const perf_event_header& header, Bytes whole) {
        const PerfEvents::Event* event = sources_[source].events.owner_of(header, whole);
        return event != nullptr &&
               event->layout.time_of(header.type == PERF_RECORD_SAMPLE, whole).value_or(never) < current_start_;
    };
    if (filter_perf_records(record.payload, scratch_, is_earlier)) {
        previous_->take(source, {RecordType::perf_data, scratch_});
    }
    const auto is_for_current = [&](const perf_event_header& header, Bytes whole) {
        return is_perf_description(header) || !is_earlier(header, whole);
    };
    if (filter_perf_records(record.payload, scratch_, is_for_current)) {
        current_->take(source, {RecordType::perf_data, scratch_});
    }
}

std::optional<apc::Ending> RotatingDestination::attend(std::uint64_t time, bool is_tick) {
    if (previous_ && (previous_->attend(time, is_tick) || time >= current_start_ + delivery_time)) {
        finish_previous();
    }
    if (auto ending = current_->attend(time, is_tick)) {
        return ending;
    }
    for (std::size_t number = 0; is_tick && number < sources_.size(); ++number) {
        if (sources_[number].context.wants_restatement()) {
            setup_.ask_to_restate(static_cast<std::int32_t>(number));
        }
    }
    // What is said at each start must not by itself bring on the next.
    const std::uint64_t quarter = setup_.plan.disk_cap_bytes / 4;
    const bool is_large = current_file_->size() >= quarter && current_data_bytes_ >= quarter / 2;
    try {
        if (is_large) {
            rotate(now(), "it reached a quarter of the disk cap");
        } else if (time >= due_) {
            // On the same beat, so that lateness does not add up.
            const std::uint64_t period = from_seconds(setup_.plan.period_seconds);
            due_ += ((time - due_) / period + 1) * period;
            rotate(now(), "the next capture began");
        }
    } catch (const Error&) {
        return apc::Ending{.cause = "a write failed"}; // the outlet keeps the reason
    }
    return std::nullopt;
}

void RotatingDestination::rotate(std::uint64_t time, std::string cause) {
    finish_previous();
    FrameSink& file = setup_.open_next();
    previous_ =
        std::exchange(current_, std::make_unique<StreamingDestination>(info_, time, file, setup_.root, setup_.wake_fd));
    previous_cause_ = std::move(cause);
    current_file_ = &file;
    current_start_ = time;
    current_data_bytes_ = 0;

    host_records_.for_each([&](const Record& record) { current_->take(apc::no_provider, record); });
    for (std::int32_t source = 0; source < std::ssize(sources_); ++source) {
        const Context& context = sources_[source].context;
        context.records().for_each([&](const Record& record) { current_->take(source, record); });
        if (context.is_lacking()) {
            const std::string text = "its names and maps are too many to keep, so this capture lacks some";
            current_->take_fields(apc::no_provider, record::Note{source, text});
            console_.warn(formatted("{}: {}", info_.providers[source].name, text));
        }
    }
    current_->begin();
}

void RotatingDestination::finish_previous() {
    if (const auto previous = std::move(previous_)) {
        previous->finish(current_start_, {apc::EndKind::rotated, previous_cause_});
    }
}

void RotatingDestination::finish(std::uint64_t time, const apc::Ending& ending) {
    finish_previous();
    current_->finish(time, ending);
}

} // namespace gharial::core
