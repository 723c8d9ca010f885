#include "tools/capture/perf_sample.hpp"

#include "tools/capture/cursor.hpp"

#include <linux/perf_event.h>

namespace gharial::tools {
namespace {

// Newer than some of the kernel headers that we build with.
constexpr std::uint64_t format_lost = 1U << 4U;
constexpr std::uint64_t branch_hardware_index = 1U << 17U;
constexpr std::uint64_t branch_counters = 1U << 19U;

constexpr std::size_t field_size = sizeof(std::uint64_t);

void skip_fields(Cursor& body, std::uint64_t present) {
    body.take(field_size * std::popcount(present));
}

void parse_readings(Cursor& body, std::uint64_t format, std::vector<Reading>& readings) {
    const bool is_group = (format & PERF_FORMAT_GROUP) != 0;
    const std::uint64_t first = body.u64();
    skip_fields(body, format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
    for (std::uint64_t left = is_group ? first : 1; left > 0; --left) {
        const std::uint64_t total = is_group ? body.u64() : first;
        if ((format & PERF_FORMAT_ID) != 0) {
            readings.push_back({.id = body.u64(), .total = total});
        }
        skip_fields(body, format & format_lost);
    }
}

void skip_branches(Cursor& body, std::uint64_t branch_type) {
    const std::uint64_t count = body.u64();
    skip_fields(body, branch_type & branch_hardware_index);
    body.take_array(count, ((branch_type & branch_counters) != 0 ? 4 : 3) * field_size);
}

void parse_user_registers(Cursor& body, Sample& sample) {
    if (const std::uint64_t abi = body.u64(); abi != PERF_SAMPLE_REGS_ABI_NONE) {
        sample.user_registers = body.take(field_size * std::popcount(sample.event->user_register_mask));
        sample.user_is_32_bit = abi == PERF_SAMPLE_REGS_ABI_32;
    }
}

void parse_user_stack(Cursor& body, Sample& sample) {
    if (const std::string_view reserved = body.take(body.u64()); !reserved.empty()) {
        sample.user_stack = Cursor(reserved).take(body.u64());
        sample.user_stack_filled = sample.user_stack.size() == reserved.size();
    }
}

} // namespace

void parse_sample(std::span<const std::uint64_t> words, Sample& sample, std::vector<Reading>& readings) {
    const PerfEvent& event = *sample.event;
    const auto has = [&](std::uint64_t field) { return (event.sample_type & field) != 0; };
    Cursor body({reinterpret_cast<const char*>(words.data()), words.size_bytes()});

    skip_fields(body, event.sample_type & PERF_SAMPLE_IDENTIFIER);
    if (has(PERF_SAMPLE_IP)) {
        sample.ip = body.u64();
    }
    if (has(PERF_SAMPLE_TID)) {
        sample.task = {body.i32(), body.i32()};
    }
    if (has(PERF_SAMPLE_TIME)) {
        sample.time = static_cast<Time>(body.u64());
    }
    skip_fields(body, event.sample_type & (PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID));
    if (has(PERF_SAMPLE_CPU)) {
        sample.cpu = static_cast<std::int32_t>(body.u64());
    }
    if (has(PERF_SAMPLE_PERIOD)) {
        sample.period = body.u64();
    }
    if (has(PERF_SAMPLE_READ)) {
        readings.clear();
        parse_readings(body, event.read_format, readings);
        sample.readings = readings;
    }
    if (has(PERF_SAMPLE_CALLCHAIN)) {
        const std::size_t depth = body.take_array(body.u64(), field_size).size() / field_size;
        sample.callchain = words.subspan(words.size() - body.left() / field_size - depth, depth);
    }
    if (has(PERF_SAMPLE_RAW)) {
        sample.raw = body.take(body.u32());
    }
    if (has(PERF_SAMPLE_BRANCH_STACK)) {
        skip_branches(body, event.branch_sample_type);
    }
    if (has(PERF_SAMPLE_REGS_USER)) {
        parse_user_registers(body, sample);
    }
    if (has(PERF_SAMPLE_STACK_USER)) {
        parse_user_stack(body, sample);
    }
    // The kernel adds fields only after these. Nothing uses them, and the record's size passes over them.
}

} // namespace gharial::tools
