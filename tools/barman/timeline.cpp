#include "tools/barman/timeline.hpp"

#include "core/base/format.hpp"
#include "tools/report/quantity.hpp"

#include <cmath>

namespace gharial::tools::barman {
namespace {

using RecordKind = DumpRecord::Kind;

constexpr long double second_ns = 1e9;
constexpr long double latest_ns = 4e18;

std::uint64_t median_of(std::vector<std::uint64_t> values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::nth_element(values.begin(), middle, values.end());
    return values.empty() ? 0 : *middle;
}

/// One damaged time would stretch the whole capture. The limits are wide, since firmware may sleep for long.
void drop_far_times(Dump& dump) {
    constexpr long double year = 365 * 86400 * second_ns;
    const DumpHeader& header = dump.header;
    std::vector<std::uint64_t> times;
    for (const DumpRecord& record : dump.records) {
        if (record.time != no_value) {
            times.push_back(record.time);
        }
    }
    const std::uint64_t middle = median_of(std::move(times));
    const bool knows_end = header.is_in_ram() && header.last_time >= middle && header.last_time != 0;
    dump.damaged += std::erase_if(dump.records, [&](const DumpRecord& record) {
        return record.time != no_value && (std::abs(header.ns_between(middle, record.time)) > year ||
                                           (knows_end && header.ns_between(header.last_time, record.time) > second_ns));
    });
}

void note_backward_steps(Dump& dump) {
    std::vector<std::uint64_t> last(dump.header.cores.size());
    std::uint64_t steps = 0;
    for (const DumpRecord& record : dump.records) {
        // A custom counter's time is whatever its caller gave.
        if (record.time != no_value && record.core != no_core && record.kind != RecordKind::custom_counter) {
            steps += record.time < last[record.core] ? 1 : 0;
            last[record.core] = record.time;
        }
    }
    if (steps != 0) {
        dump.notes.push_back(core::formatted("time goes backwards in {} of the records, so the timeline is wrong; "
                                             "barman_ext_get_timestamp must not wrap",
                                             steps));
    }
}

/// One that has none takes the last, but the DWT's samples are spread out up to the next.
void fill_times(std::vector<DumpRecord>& records, std::uint64_t first) {
    std::uint64_t last = first;
    for (auto record = records.begin(); record != records.end();) {
        const auto next = std::find_if(record, records.end(), [](const auto& it) { return it.time != no_value; });
        const std::uint64_t gap = next != records.end() && next->time > last ? next->time - last : 0;
        const std::uint64_t step = gap / (next - record + 1);
        for (; record != next; ++record) {
            record->time = last += record->kind == RecordKind::hardware_pc ? step : 0;
        }
        if (record != records.end()) {
            last = (record++)->time;
        }
    }
}

bool prefer_hardware_samples(Dump& dump) {
    const auto is_hardware = [](const DumpRecord& record) { return record.kind == RecordKind::hardware_pc; };
    if (std::none_of(dump.records.begin(), dump.records.end(), is_hardware)) {
        return false;
    }
    for (DumpRecord& record : dump.records) {
        record.kind = record.kind == RecordKind::sample_with_pc ? RecordKind::sample : record.kind;
    }
    dump.notes.emplace_back(
        "the profile is of the DWT's samples, whose times are estimated from the records around them");
    return true;
}

/// The rate that the firmware states may be wrong, or thinned by its shortest period.
std::uint64_t sample_period_of(const Dump& dump, std::uint32_t stated_rate) {
    std::vector<std::uint64_t> last(dump.header.cores.size(), no_value);
    std::vector<std::uint64_t> intervals;
    for (const DumpRecord& record : dump.records) {
        if (record.has_pc()) {
            if (record.time > last[record.core]) {
                intervals.push_back(record.time - last[record.core]);
            }
            last[record.core] = record.time;
        }
    }
    const std::uint64_t seen = median_of(std::move(intervals));
    const std::uint64_t stated = stated_rate != 0 ? 1'000'000'000 / stated_rate : 0;
    return seen == 0 || (seen > stated - stated / 10 && seen < stated + stated / 10) ? stated : seen;
}

void note_full_buffer(Dump& dump, long double ns_after_end, Timeline& timeline) {
    constexpr std::uint64_t longest_block = 1024;
    const DumpHeader& header = dump.header;
    if (header.store != Store::linear || header.capacity - header.write_offset > longest_block) {
        return;
    }
    if (header.last_time == 0) {
        dump.notes.emplace_back("the buffer is full, so later records may be lost");
    } else if (ns_after_end > 0 && !dump.is_cut) {
        const long double kept = std::max<std::uint64_t>(timeline.end - timeline.start, 1);
        timeline.lost_at_end = std::llround(std::clamp(dump.records.size() * ns_after_end / kept, 1.0L, 1e15L));
        dump.notes.push_back(core::formatted("the buffer filled up, so the last {} are lost, and their count is an "
                                             "estimate; use a larger or a circular one",
                                             duration_text(std::llround(std::min(ns_after_end, latest_ns)))));
    }
}

} // namespace

Timeline settle_times(Dump& dump) {
    const DumpHeader& header = dump.header;
    drop_far_times(dump);
    note_backward_steps(dump);
    std::uint64_t first = no_value;
    std::uint64_t last = 0;
    for (const DumpRecord& record : dump.records) {
        first = std::min(first, record.time);
        last = record.time != no_value ? std::max(last, record.time) : last;
    }
    if (first == no_value) {
        first = last = header.time_base;
    }
    const auto whole_ns = [&](std::uint64_t from, std::uint64_t to) -> std::uint64_t {
        return std::llround(std::clamp(header.ns_between(from, to), 0.0L, latest_ns));
    };
    Timeline timeline{.start = whole_ns(header.time_base, first)};
    timeline.end = timeline.start + whole_ns(first, last);
    for (DumpRecord& record : dump.records) {
        record.time = record.time != no_value ? timeline.start + whole_ns(first, record.time) : no_value;
    }
    fill_times(dump.records, timeline.start);
    timeline.sample_period = sample_period_of(dump, prefer_hardware_samples(dump) ? 0 : header.sample_rate);
    note_full_buffer(dump, header.ns_between(last, header.last_time), timeline);
    return timeline;
}

} // namespace gharial::tools::barman
