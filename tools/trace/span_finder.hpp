#pragma once

// Stretches of time that pairs of kernel events stand for.

#include "tools/capture/capture_index.hpp"
#include "tools/trace/field_text.hpp"

#include <functional>
#include <utility>

namespace gharial::tools {

struct TraceSpan {
    enum class Kind : std::uint8_t {
        run_queue, ///< the thread could run, and waited for `cpu`
        interrupt,
        softirq,
        syscall,
        probe,
        function,
        marker,
        async_marker,
    };

    Kind kind = Kind::run_queue;
    Time time = 0;
    std::optional<std::int64_t> duration; ///< nothing: a system call that was never seen to return
    std::int32_t cpu = 0;                 ///< where it ended
    Task task;
    std::string_view name;
    std::optional<std::int64_t> number; ///< of an interrupt, a softirq or a system call; an async marker's cookie
    std::optional<std::int64_t> result; ///< of a system call
};

/// The queue of a kind that has no table of its own in a report; otherwise empty.
constexpr std::string_view queue_name_of(TraceSpan::Kind kind) {
    switch (kind) {
    case TraceSpan::Kind::probe: return "kprobes";
    case TraceSpan::Kind::function: return "function_graph";
    case TraceSpan::Kind::marker: return "atrace";
    case TraceSpan::Kind::async_marker: return "atrace async";
    default: return {};
    }
}

/// Gets each span as it ends. The name holds only during the call.
using SpanReceiver = std::function<void(const TraceSpan&)>;

/// A span from `start` to an event, on that event's CPU and thread. Nothing if time ran backwards.
inline std::optional<TraceSpan> span_until(const TraceEvent& end, TraceSpan::Kind kind, Time start,
                                           std::string_view name) {
    std::int64_t duration = 0;
    if (__builtin_sub_overflow(end.time, start, &duration) || duration < 0) {
        return std::nullopt;
    }
    return TraceSpan{.kind = kind, .time = start, .duration = duration, .cpu = end.cpu, .task = end.task, .name = name};
}

/// Whether the thread that a sched_switch takes off its CPU could have gone on running.
bool leaves_runnable(const TraceEvent& event);

// Each finder forgets what is open at an overrun, because the end may be among the lost events.

/// From a wake-up, or from losing the CPU while still runnable, to the next switch in.
class RunQueueFinder final : public TraceSink {
public:
    explicit RunQueueFinder(SpanReceiver receiver) : receiver_(std::move(receiver)) {}

    void on_trace_event(const TraceEvent& event) override;
    void on_overrun(const TraceOverrun& /*overrun*/) override { threads_ = decltype(threads_)(); }

private:
    struct State {
        bool is_running = false;
        std::optional<Time> waiting_since;
    };

    SpanReceiver receiver_;
    std::unordered_map<std::int64_t, State> threads_;
};

class InterruptFinder final : public TraceSink {
public:
    explicit InterruptFinder(SpanReceiver receiver) : receiver_(std::move(receiver)) {}

    void on_trace_event(const TraceEvent& event) override;
    void on_overrun(const TraceOverrun& overrun) override { cpus_.erase(overrun.cpu); }

private:
    struct Entered {
        std::optional<Time> time;
        std::optional<std::int64_t> number;
        std::string name;
    };
    /// A CPU can be in one of each at once.
    struct Cpu {
        Entered vector;
        Entered handler;
        Entered softirq;
    };

    void leave(Entered& entered, const TraceEvent& event, std::optional<std::int64_t> number, TraceSpan::Kind kind);

    SpanReceiver receiver_;
    std::unordered_map<std::int32_t, Cpu> cpus_;
};

/// One span for each call that began, also when both raw_syscalls and syscalls saw it.
class SyscallFinder final : public TraceSink {
public:
    SyscallFinder(const CaptureIndex& index, SpanReceiver receiver);

    void on_trace_event(const TraceEvent& event) override;
    void on_overrun(const TraceOverrun& overrun) override;
    void on_trace_end() override;

private:
    struct Call {
        TraceSpan span;
        bool seen_raw = false;
        bool seen_named = false;
    };

    void enter(const TraceEvent& event);
    void leave(const TraceEvent& event);
    void report(TraceSpan span);

    SpanReceiver receiver_;
    std::unordered_map<std::int64_t, std::string> names_; ///< by number
    std::unordered_map<std::int32_t, Call> calls_;        ///< by thread; a call that neither kind saw is over
};

/// Kprobes with their kretprobes, function_graph's returns, and atrace's forms in trace_marker.
class CallFinder final : public TraceSink {
public:
    CallFinder(KernelNames& names, SpanReceiver receiver) : names_(names), receiver_(std::move(receiver)) {}

    void on_trace_event(const TraceEvent& event) override;
    void on_overrun(const TraceOverrun& overrun) override;

private:
    struct Begun {
        Time time;
        std::string name;
        std::int32_t pid = -1;
    };
    using AsyncKey = std::tuple<std::int32_t, std::string, std::int64_t>; ///< process, name or track, and cookie

    void end_probe(const TraceEvent& event);
    void end_function(const TraceEvent& event);
    void follow_marker(const TraceEvent& event);

    KernelNames& names_;
    SpanReceiver receiver_;
    std::map<std::pair<std::int64_t, std::string_view>, std::vector<Begun>> probes_; ///< by thread and symbol
    std::map<std::int64_t, std::vector<Begun>> markers_;                             ///< by thread
    std::map<AsyncKey, Begun> async_markers_;
};

} // namespace gharial::tools
