#include "tools/capture/sample_values.hpp"

#include <linux/perf_event.h>

#include <utility>

namespace gharial::tools {

// A tracepoint's counter may take its values from a field, in place of counting hits.
std::optional<std::int64_t> SampleValues::argument_of(const Sample& sample) const {
    if (sample.raw.empty()) {
        return std::nullopt;
    }
    const TraceField* field = index_.tracepoint_field(sample.event->config, counters_.at(sample.event->key).arg);
    return field != nullptr ? field->integer_in(sample.raw) : std::nullopt;
}

// Any CPU may set another's frequency, and the kernel gives it in kHz.
bool SampleValues::add_frequency_change(const Sample& sample) {
    const auto field = [&](std::string_view name) {
        const TraceField* found = index_.tracepoint_field(sample.event->config, name);
        return found != nullptr ? found->integer_in(sample.raw) : std::nullopt;
    };
    const std::int32_t key = sample.event->key;
    if (sample.event->type != PERF_TYPE_TRACEPOINT || !counters_.at(key).is_cpu_frequency()) {
        return false;
    }
    const auto cpu = field("cpu_id");
    const auto kilohertz = field("state");
    if (cpu && kilohertz) {
        // With an `arg`, the XML's multiplier is for the field as it is.
        const std::int64_t scale = counters_.at(key).arg.empty() ? 1000 : 1;
        values_.on_value({sample.time, key, static_cast<std::int32_t>(*cpu)},
                         static_cast<std::uint32_t>(*kilohertz) * scale);
    }
    return true;
}

void SampleValues::add_increase(const Sample& sample, std::int32_t key, std::uint64_t increase) {
    const bool is_own = key == sample.event->key;
    if (!is_own || !add_frequency_change(sample)) {
        const auto argument = is_own ? argument_of(sample) : std::nullopt;
        values_.on_value({sample.time, key, sample.cpu, std::max(sample.task.tid, 0), true},
                         argument.value_or(static_cast<std::int64_t>(increase)));
    }
}

// A sample holds the running totals of its group, or else its period is the increase of its own counter.
void SampleValues::on_sample(const Sample& sample) {
    for (const Reading& reading : sample.readings) {
        const PerfEvent* member = index_.event_with_id(reading.id);
        if (member != nullptr && counters_.contains(member->key)) {
            // An inherited event keeps a total for each thread.
            std::uint64_t& last = last_totals_[{member->inherit ? sample.task.tid : 0, reading.id}];
            add_increase(sample, member->key, reading.total - std::exchange(last, reading.total));
        }
    }
    const PerfEvent& event = *sample.event;
    if ((event.sample_type & (PERF_SAMPLE_READ | PERF_SAMPLE_PERIOD)) == PERF_SAMPLE_PERIOD &&
        counters_.contains(event.key)) {
        add_increase(sample, event.key, sample.period);
    }
}

void SampleValues::forget_thread(std::int32_t tid) {
    if (tid > 0) {
        last_totals_.erase(last_totals_.lower_bound({tid, 0}), last_totals_.upper_bound({tid, UINT64_MAX}));
    }
}

} // namespace gharial::tools
