#pragma once

// The numbers of the APC format, shared by the writer and the reader. See docs/capture-format.md.

#include <cstdint>
#include <string_view>

namespace gharial::apc {

constexpr int protocol_version = 950;
constexpr int product_version = 972; ///< the gatord whose output is matched
constexpr std::string_view data_file = "0000000000";
constexpr std::string_view compressed_data_file = "0000000000.zst";
constexpr std::string_view binaries_folder = "binaries"; ///< copies of the target's programs, for their symbols
constexpr std::string_view newline_canary = "1\n2\r\n3\r4\n\r5";

enum class Frame : std::int32_t {
    summary = 1,
    name = 3,
    counter = 4,
    block_counter = 5,
    sched_trace = 7,
    external = 10,
    perf_attrs = 11,
    perf_data = 12,
    activity_trace = 13,
    perf_aux = 14,
    perf_sync = 15,
    folded_perf_data = 60,   ///< our own, in a compressed capture
    unpacked_perf_data = 61, ///< never stored or sent: a CPU and the kernel's records, on their way to be folded
};

enum class SummaryMessage : std::int32_t { summary = 1, core_name = 3 };

enum class AttrsMessage : std::int32_t {
    event_attr = 1,
    keys = 2,
    format = 3,
    maps = 4,
    comm = 5,
    keys_old = 6,
    online_cpu = 7,
    offline_cpu = 8,
    kallsyms = 9,
    counters = 10,
    header_page = 11,
    header_event = 12,
    metric_event_key = 13,
    kernel_build_id = 14,
    module_build_id = 15,
};

// Keys with a meaning of their own in a block counter frame.
constexpr std::int32_t time_key = 0;
constexpr std::int32_t task_key = 1;
constexpr std::int32_t core_key = 2;

constexpr std::int32_t first_counter_key = 4;           ///< upwards, in steps of 2
constexpr std::int32_t first_internal_key = 2147483646; ///< downwards
constexpr std::int32_t close_stream_id = -1;

} // namespace gharial::apc
