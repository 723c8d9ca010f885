#pragma once

// How every output sees a capture: the records that the Report counts, resolved and filtered, one by one.
//
// Records come in no order but that of their own CPU or provider; kernel events alone are in time order. Views and
// references in a record hold only during the call, but those into the catalog last as long as it does.

#include "tools/annotate/annotations.hpp"
#include "tools/report/catalog.hpp"
#include "tools/report/report.hpp"
#include "tools/trace/trace_event.hpp"

#include <memory>

namespace gharial::tools {

class Capture;
class KernelNames;

/// What tells two frames apart. Each level adds to the one before, and makes more distinct stacks.
enum class FrameDetail : std::uint8_t { functions, lines, addresses };

/// What is not asked for is neither worked out nor sent.
struct Interests {
    bool samples = false;
    bool sample_lines = false; ///< fills ProfileSample::line, whatever `frames` is
    bool waits = false;
    bool scheduling = false;
    bool values = false;       ///< and gaps
    bool spans = false;        ///< those of Report::spans, and outages
    bool kernel_spans = false; ///< run-queue waits, interrupts and system calls
    bool kernel_events = false;
    bool markers = false; ///< and images
    FrameDetail frames = FrameDetail::functions;
};

/// There are Report::samples of them.
struct ProfileSample {
    Time time = 0;
    std::int32_t cpu = 0;
    ThreadId thread = 0;
    StackId stack = no_stack;         ///< it has at least one frame
    std::uint64_t period = 0;         ///< in the event's units, which for a clock are nanoseconds; 0 if it is unknown
    const PerfEvent* event = nullptr; ///< holds until on_end returns
    const SourceLine* line = nullptr; ///< of the sampled instruction, as in Report::lines
};

/// They add up to Report::off_cpu. A time filter cuts a wait to the parts inside it.
struct OffCpuWait {
    Time time = 0;
    std::int64_t duration = 0;
    std::int32_t cpu = 0; ///< that it left
    ThreadId thread = 0;
    StackId stack = no_stack; ///< it may be no_stack
    WaitReason reason = WaitReason::other;
};

/// A thread on a CPU. Those of one CPU are in time order and never overlap. Idle time has none. A time filter cuts
/// them.
struct RunSlice {
    enum class End : std::uint8_t { unknown, preempted, blocked, exited };

    Time time = 0;
    std::int64_t duration = 0;
    std::int32_t cpu = 0;
    ThreadId thread = 0;
    End end = End::unknown;
};

/// Never cut: a time filter keeps those that begin inside it.
struct Span {
    enum class Kind : std::uint8_t {
        job,    ///< a provider's own, a custom activity map's, or an activity
        outage, ///< the provider was down; the name is the cause
        call,   ///< a program's span, a kprobe, function_graph or atrace's B and E: they nest within their thread
        async,  ///< atrace's other forms
        // Interests::kernel_spans:
        run_queue,
        interrupt,
        softirq,
        syscall,
    };

    Kind kind = Kind::job;
    std::string_view provider; ///< these three are those of its entry in Report::spans, if it has one
    std::string_view queue;
    std::string_view name;
    Time time = 0;
    std::int64_t duration = 0;
    Task task;                       ///< an id below 1 is none
    std::optional<ThreadId> thread;  ///< if it has a tid
    std::optional<std::int32_t> cpu; ///< of the kernel's: where it ended
    std::optional<std::int32_t> instance;
    std::string_view instance_name;
    std::optional<Time> submitted;
    std::optional<std::uint64_t> id; ///< a job's
    bool unfinished = false;         ///< a job at the end of its provider's run, or an outage with no restart
    Colour colour;
    std::span<const std::uint64_t> dependencies; ///< the ids of the jobs that it waited for
};

/// They add up to Report::lost.
struct Loss {
    Time time = 0;
    std::string_view provider; ///< empty for the host, and in gatord's captures
    std::string_view cause;    ///< as in Report::lost_by_cause
    std::uint64_t count = 0;
};

struct PowerOff {
    Time time = 0;
    std::int64_t duration = 0;
    std::string_view provider;
    std::int32_t instance = all_instances;
    std::string_view instance_name; ///< empty if it has none
};

class Observer {
public:
    Observer() = default;
    Observer(const Observer&) = delete;
    Observer& operator=(const Observer&) = delete;
    virtual ~Observer() = default;

    /// Asked once, first.
    virtual Interests interests() const = 0;

    /// Before any record. The capture holds until on_end returns; keep the catalog for as long as you like.
    virtual void on_begin(const Capture& /*capture*/, const std::shared_ptr<const Catalog>& /*catalog*/) {}

    virtual void on_sample(const ProfileSample& /*sample*/) {}
    virtual void on_wait(const OffCpuWait& /*wait*/) {}
    /// From perf's switch records if the capture has any, and otherwise from sched_switch.
    virtual void on_run(const RunSlice& /*slice*/) {}

    /// As recorded, so before the label's multiplier. Derived and trace counters come here too.
    virtual void on_value(const ValuePlace& /*place*/, const Number& /*value*/) {}
    /// Its instance may be all_instances.
    virtual void on_gap(const ValuePlace& /*place*/) {}

    virtual void on_span(const Span& /*span*/) {}
    /// They add up to Report::markers and Report::images.
    virtual void on_marker(const Marker& /*marker*/, std::optional<ThreadId> /*thread*/) {}
    virtual void on_loss(const Loss& /*loss*/) {}
    virtual void on_power_off(const PowerOff& /*interval*/) {}

    /// Asked once for each kind, before its first event: whether to fill TraceEvent::text, which is slow.
    virtual bool wants_text(const EventKind& /*kind*/) { return false; }
    /// They add up to Report::events. decode_fields(event, names) in tools/trace/event_fields.hpp gives the fields.
    virtual void on_kernel_event(const TraceEvent& /*event*/, KernelNames& /*names*/) {}
    /// Where ftrace lost events. on_loss counts these too.
    virtual void on_overrun(const TraceOverrun& /*overrun*/) {}

    /// The report that analyse() is about to return.
    virtual void on_end(const Report& /*report*/) {}
};

} // namespace gharial::tools
