#pragma once

#include "tools/annotate/annotation_index.hpp"
#include "tools/capture/capture.hpp"
#include "tools/trace/trace_event.hpp"

namespace gharial::tools {

/// Turns Arm's messages, and the kernel's gator/* events, into spans, markers and counters:
///
///     capture.replay({&index, ...}, Depth::processes);
///     AnnotationReader reader(capture, index, duration, sink);
///     trace_reader.read({&reader, ...});
///     reader.read();
class AnnotationReader final : public TraceSink, private MessageSink {
public:
    /// `duration` is what the rest of the capture says.
    AnnotationReader(const Capture& capture, const AnnotationIndex& index, Time duration, AnnotationSink& sink);

    void on_trace_event(const TraceEvent& event) override;
    /// Takes a pass over the capture if it has any streams of them, and ends what is still open.
    void read();

    /// Without its closing record, a capture lasts until its last annotation too.
    Time duration() const { return duration_; }
    std::vector<std::string> warnings() const;

private:
    using CounterId = AnnotationIndex::CounterId;
    using JobId = AnnotationIndex::JobId;

    /// The first half of a span.
    struct Begun {
        Time time = 0;
        std::string name;
        Colour colour;
        Task task;
        std::int32_t track = 0; ///< a job's
    };
    struct Channel {
        std::string queue;
        std::optional<Begun> open;
    };
    /// What runs on one core of an activity counter. Threads send their switches at different times, so some wait
    /// here to be put in order.
    struct Lane {
        std::multimap<Time, std::pair<std::int64_t, Task>> switches;
        std::optional<Begun> open;
    };
    using LaneId = std::pair<CounterId, std::int32_t>;

    void on_message(const annotate_wire::Hello& from, const annotate_wire::Message& message) override;
    std::optional<Time> time_of(const annotate_wire::Message& message);
    bool has_room(std::int32_t pid, bool is_known);

    void change_text(Channel& channel, Begun next);
    void switch_activity(const LaneId& id, Time time, std::int64_t activity, Task task);
    void take_first_switch(const LaneId& id, Lane& lane);
    void end_activity(const LaneId& id, Lane& lane, std::optional<Time> end);
    void start_job(const JobId& id, Begun job);
    void stop_job(const JobId& id, Time time);
    void emit_job(const JobId& id, const Begun& job, std::optional<Time> end, std::vector<std::int32_t> after = {});
    void emit(const Begun& begun, std::optional<Time> end, AnnotatedSpan span);

    std::optional<std::int32_t> key_of(const CounterId& id);
    std::optional<std::int32_t> declare(CounterLabel label, std::int32_t pid);
    void add_value(std::optional<std::int32_t> key, ValuePlace place, std::int64_t value);

    const Capture& capture_;
    const AnnotationIndex& index_;
    AnnotationSink& sink_;
    std::int64_t start_;
    Time duration_;
    Time latest_plausible_;

    std::map<std::tuple<std::int32_t, std::int32_t, std::int32_t>, Channel> channels_; ///< by pid, tid and id
    std::map<std::pair<std::int32_t, std::string>, Channel> kernel_channels_;          ///< by tid and name
    std::map<LaneId, Lane> lanes_;
    std::size_t waiting_switches_ = 0;
    std::map<JobId, Begun> running_jobs_;
    std::map<JobId, Time> early_stops_; ///< from another thread, whose stream came first
    std::map<std::int32_t, std::size_t> open_by_process_;

    std::map<CounterId, std::int32_t> keys_;
    std::map<std::string, std::pair<std::int32_t, CounterLabel>> declared_; ///< by name
    std::map<std::int32_t, std::size_t> counters_by_process_;

    std::uint64_t mistimed_ = 0;
    std::uint64_t beyond_limits_ = 0;
};

} // namespace gharial::tools
