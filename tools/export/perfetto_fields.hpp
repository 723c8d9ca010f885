#pragma once

// The field numbers of Perfetto's trace: a namespace for each message.

#include <cstdint>

namespace gharial::tools::perfetto {

using Field = std::uint32_t;

namespace trace {
constexpr Field packet = 1;
}
namespace packet {
constexpr Field ftrace_events = 1, process_tree = 2, timestamp = 8, sequence_id = 10, track_event = 11,
                interned_data = 12, sequence_flags = 13, ftrace_stats = 34, system_info = 45, defaults = 59,
                track_descriptor = 60, perf_sample = 66, first_on_sequence = 87;
enum class Flag : std::uint8_t { state_cleared = 1, needs_state = 2 };
} // namespace packet
namespace defaults {
constexpr Field perf_sample = 12, perf_sample_timebase = 1, timebase_name = 10;
}
namespace system_info {
constexpr Field utsname = 1;
}
namespace utsname {
constexpr Field sysname = 1, version = 2, release = 3, machine = 4;
}
namespace process_tree {
constexpr Field process = 1, thread = 2;
constexpr Field process_pid = 1, process_cmdline = 3;
constexpr Field thread_tid = 1, thread_name = 2, thread_tgid = 3;
} // namespace process_tree

namespace track {
constexpr Field uuid = 1, name = 2, process = 3, thread = 4, parent_uuid = 5, counter = 8, sibling_merge_behavior = 15;
constexpr Field pid = 1, tid = 2; ///< of its process or thread
constexpr Field counter_unit_name = 6;
enum class Merge : std::uint8_t { never = 2 };
} // namespace track
namespace track_event {
constexpr Field annotation = 4, type = 9, track_uuid = 11, category = 22, name = 23, counter_value = 30,
                double_counter_value = 44;
enum class Type : std::uint8_t { begin = 1, end = 2, instant = 3, counter = 4 };
} // namespace track_event
namespace annotation {
constexpr Field int_value = 4, string_value = 6, name = 10, string_value_iid = 17;
}

namespace interned {
constexpr Field function_names = 5, frames = 6, callstacks = 7, mapping_paths = 17, mappings = 19,
                annotation_strings = 29;
constexpr Field iid = 1; ///< of each of those
constexpr Field string = 2;
constexpr Field callstack_frame = 2;
constexpr Field frame_function_name = 2, frame_mapping = 3, frame_rel_pc = 4;
constexpr Field mapping_path = 7;
} // namespace interned
namespace perf_sample {
constexpr Field cpu = 1, pid = 2, tid = 3, callstack_iid = 4, cpu_mode = 5, timebase_count = 6, unwind_error = 16,
                kernel_records_lost = 17;
enum class Mode : std::uint8_t { kernel = 1, user = 2 };
enum class UnwindError : std::uint8_t { memory_invalid = 2, unwind_info = 3, too_deep = 6 };
} // namespace perf_sample

namespace ftrace_bundle {
constexpr Field cpu = 1, event = 2, lost_events = 3;
}
namespace ftrace_event {
constexpr Field timestamp = 1, pid = 2, sched_switch = 4, cpu_frequency = 11, cpu_idle = 13, sched_wakeup = 17,
                sched_waking = 20, generic = 327;
}
namespace sched_switch {
constexpr Field prev_comm = 1, prev_pid = 2, prev_prio = 3, prev_state = 4, next_comm = 5, next_pid = 6, next_prio = 7;
}
namespace generic_event {
constexpr Field name = 1, field = 2;
constexpr Field field_name = 1, field_text = 3, field_int = 4, field_uint = 5;
} // namespace generic_event
namespace ftrace_stats {
constexpr Field phase = 1, cpu_stats = 2;
constexpr Field cpu = 1, overrun = 3; ///< of cpu_stats
enum class Phase : std::uint8_t { start = 1, end = 2 };
} // namespace ftrace_stats

} // namespace gharial::tools::perfetto
