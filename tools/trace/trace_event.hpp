#pragma once

// Kernel events, whichever way they came: ftrace's pages, its text, or perf's samples.

#include "tools/capture/records.hpp"
#include "tools/capture/trace_format.hpp"

namespace gharial::tools {

/// The events that mean something to the reader.
enum class EventRole : std::uint8_t {
    none,
    task_switch,
    task_wake,
    task_rename,
    interrupt_entry,
    interrupt_exit,
    softirq_entry,
    softirq_exit,
    syscall_entry,
    syscall_exit,
    probe_entry,
    probe_return,
    function_return,
    marker,
    stack,
};

struct EventKind {
    std::size_t number = 0; ///< from 0, for a sink's own tables
    std::string group;      ///< empty if the capture does not say
    std::string name;
    std::string path;   ///< "group/name", or just the name
    TraceFormat format; ///< it has no fields if the capture lacks it
    EventRole role = EventRole::none;
    std::string subject; ///< the system call, probed symbol or interrupt vector that this kind stands for, if one
    std::size_t least_size = 0; ///< of a record that holds all of its integers
};

/// A longer one counts as damaged: located fields have 16 bits for their offsets.
constexpr std::size_t longest_event_record = 65536;

/// Views hold only until the sink's function returns.
struct TraceEvent {
    const EventKind* kind = nullptr;
    Time time = 0;
    std::int32_t cpu = 0;
    Task task;                  ///< -1 where it is unknown
    std::string_view task_name; ///< empty if it is unknown
    std::string_view record;    ///< empty in a line of text, and in a sample that has no raw data
    std::string_view text;      ///< as the kernel prints it after the name; only if a sink wants it, or is_line
    bool is_line = false;       ///< from a text stream, so its only fields are the NAME=VALUE words of its text

    std::optional<std::int64_t> integer(std::string_view field) const;
    std::string_view string(std::string_view field) const; ///< empty if there is none

    /// What a program wrote to trace_marker, less the last newline.
    std::string_view marker_text() const;
};

/// Events that the kernel overwrote or dropped, before `time`.
struct TraceOverrun {
    Time time = 0;
    std::int32_t cpu = 0;
    std::uint64_t count = 0; ///< 1 if the kernel did not say how many
};

/// Receives a capture's kernel events in time order.
class TraceSink {
public:
    TraceSink() = default;
    TraceSink(const TraceSink&) = delete;
    TraceSink& operator=(const TraceSink&) = delete;
    virtual ~TraceSink() = default;

    /// Asked once for each kind. Text costs many times what the rest does.
    virtual bool wants_text(const EventKind& /*kind*/) { return false; }

    virtual void on_trace_event(const TraceEvent& event) = 0;
    virtual void on_overrun(const TraceOverrun& /*overrun*/) {}
    virtual void on_trace_end() {}
};

struct TextField {
    std::string_view name;
    std::string_view value;
};

/// Removes the next NAME=VALUE from the front of an event's text. A value may hold spaces.
std::optional<TextField> take_text_field(std::string_view& text);

} // namespace gharial::tools
