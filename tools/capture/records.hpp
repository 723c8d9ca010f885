#pragma once

// What a capture says, whichever frame said it. Views hold only until the sink's function returns.

#include "core/apc/ending.hpp"
#include "core/apc/own_stream.hpp"

#include <linux/perf_event.h>

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

namespace gharial::tools {

/// Nanoseconds after the start of the capture.
using Time = std::int64_t;
constexpr Time before_start = std::numeric_limits<Time>::min();

/// A counter's value, exactly as it was recorded.
using Number = std::variant<std::int64_t, double>;

inline double as_real(const Number& number) {
    const auto* integer = std::get_if<std::int64_t>(&number);
    return integer != nullptr ? static_cast<double>(*integer) : std::get<double>(number);
}

constexpr std::int32_t all_instances = -1;

struct Task {
    std::int32_t pid = -1;
    std::int32_t tid = -1;
};

struct Summary {
    std::int64_t start = 0; ///< CLOCK_MONOTONIC_RAW
    std::string uname;
    std::uint64_t page_size = 4096;
    std::uint64_t max_stack = 127; ///< the kernel's limit on a callchain's entries
    bool off_cpu = false;          ///< the recording was asked for off-CPU time
};

/// The parts of a perf_event_attr that say what an event is, and how its records are laid out.
struct PerfEvent {
    std::int32_t key = 0;
    std::uint32_t type = 0;
    std::uint64_t config = 0;
    std::uint64_t period = 0; ///< or frequency
    std::uint64_t sample_type = 0;
    std::uint64_t read_format = 0;
    std::uint64_t branch_sample_type = 0;
    std::uint64_t user_register_mask = 0;
    std::uint16_t max_stack = 0; ///< 0: the kernel's limit
    bool has_switch_records = false;
    bool inherit = false;
    bool sample_id_all = false;
    bool period_is_frequency = false;

    /// Its periods are nanoseconds.
    bool is_clock() const { return type == PERF_TYPE_SOFTWARE && config <= PERF_COUNT_SW_TASK_CLOCK; }
};

/// A running total that came with a sample.
struct Reading {
    std::uint64_t id = 0;
    std::uint64_t total = 0;
};

struct Sample {
    const PerfEvent* event = nullptr;
    Time time = 0;
    Task task;
    std::int32_t cpu = 0;
    std::uint16_t mode = 0; ///< PERF_RECORD_MISC_KERNEL, _USER and so on
    std::uint64_t ip = 0;
    std::uint64_t period = 0;
    std::span<const Reading> readings;
    std::span<const std::uint64_t> callchain; ///< with perf's context markers
    std::string_view raw;
    std::string_view user_registers;
    bool user_is_32_bit = false;
    std::string_view user_stack;
    bool user_stack_filled = false; ///< the copy took all of its room, so the stack may go on
};

/// Executable memory.
struct MapRecord {
    Time time = before_start;
    std::int32_t pid = 0;
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::uint64_t offset = 0;
    std::uint64_t inode = 0;
    std::string_view path;
    std::string_view build_id; ///< raw bytes; empty if the record has none
};

struct NameRecord {
    Time time = before_start;
    Task task;
    std::string_view name;
    bool is_exec = false;
};

struct ForkRecord {
    Time time = 0;
    Task child;
    Task parent;
};

struct SwitchRecord {
    Time time = 0;
    Task task;
    std::int32_t cpu = 0;
    bool is_out = false;
    bool preempted = false; ///< it could have gone on running
};

/// The kernel's notice of a stretch of aux data.
struct AuxRecord {
    bool truncated = false;
};

/// What a value, or a gap, belongs to.
struct ValuePlace {
    Time time = 0;
    std::int32_t key = 0;
    std::int32_t instance = 0;
    std::int32_t task = 0;
    bool is_of_event = false; ///< the instance is a CPU, and the task is the thread on it, so 0 is the idle task
};

struct ProviderRecord {
    std::int32_t provider = 0;
    std::string_view name;
    std::string_view version;
    apc::ProviderState state = apc::ProviderState::ok;
    std::string_view reason;
    bool isolated = false;
    double rate = 0;
};

struct GrantRecord {
    std::int32_t key = 0;
    std::int32_t provider = 0;
    std::string_view name;
    apc::Grant grant = apc::Grant::taken;
    std::string_view reason;
    double multiplier = 1;
};

struct InstanceRecord {
    std::int32_t provider = 0;
    std::int32_t key = 0; ///< 0: all of the provider's counters
    std::int32_t instance = 0;
    std::string_view name;
};

struct LossRecord {
    std::int32_t provider = 0;
    Time time = 0;
    apc::LossCause cause = apc::LossCause::buffer_full;
    std::uint64_t count = 0;
};

struct PowerOffRecord {
    std::int32_t provider = 0;
    std::int32_t instance = 0;
    Time from = 0;
    Time to = 0;
};

struct QueueRecord {
    std::int32_t provider = 0;
    std::int32_t queue = 0;
    std::string_view name;
};

/// Its spans are not jobs, but times for which the provider was down. Each is named after its cause.
constexpr std::int32_t outage_queue = -1;

struct SpanRecord {
    std::int32_t provider = 0;
    std::int32_t queue = 0;
    Time time = 0;
    std::int64_t duration = 0;
    Task task;
    std::string_view name;
    std::uint64_t id = 0; ///< 0: none
    std::optional<std::int32_t> instance;
    std::optional<Time> submitted;
    bool unfinished = false; ///< it was still running at its recorded end
    bool nested = false;     ///< within its thread's other spans
};

struct BuildIdRecord {
    std::string_view path;
    std::uint64_t inode = 0;
    std::string_view id;
};

/// A dump's trigger.
struct Moment {
    Time time = 0;
    std::string cause;
};

struct EndRecord : apc::Ending {
    Time time = 0;
};

} // namespace gharial::tools
