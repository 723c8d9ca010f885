#pragma once

#include "tools/annotate/annotations.hpp"
#include "tools/annotate/message_sink.hpp"

#include <set>
#include <tuple>

namespace gharial::tools {

/// What annotations' ids stand for. A definition may follow its use, or be on another thread's stream, so they get a
/// pass of their own, at Depth::processes. Where there are two for one id, the later holds.
class AnnotationIndex final : public MessageSink {
public:
    /// A process, or 0 for the ids that all share; and an id.
    using CounterId = std::pair<std::int32_t, std::int32_t>;
    using JobId = std::tuple<std::int32_t, std::int32_t, std::int32_t>; ///< a process, a view and an id

    struct Counter {
        CounterLabel label;
        bool is_activity = false;
        bool has_cores = false;
        std::vector<std::pair<std::string, Colour>> activities;
    };

    static CounterId counter_id(const annotate_wire::Hello& from, std::int32_t id) {
        return {from.has_global_ids != 0 ? 0 : from.pid, id};
    }

    /// "Group: Channel".
    std::string channel_name(Task task, std::int32_t channel) const;
    /// "View: Parent / Track".
    std::string track_name(std::int32_t pid, std::int32_t view, std::int32_t track) const;
    const std::map<CounterId, Counter>& counters() const { return counters_; }
    /// Those that were given apart from a job which ended then, on the programs' clock. Null if none were.
    const std::vector<std::int32_t>* dependencies(const JobId& job, std::int64_t end) const;
    /// Of the first thread with that id to end after `time`.
    std::optional<Time> exit_after(std::int32_t tid, Time time) const;

    /// The capture says exactly how long it lasts.
    bool has_end() const { return has_end_; }
    /// Definitions beyond the limits.
    std::uint64_t left_out() const { return left_out_; }

    void on_exit(Task task, Time time, std::int32_t /*cpu*/) override { exits_.emplace(task.tid, time); }
    void on_end(const EndRecord& /*end*/) override { has_end_ = true; }

private:
    struct Named {
        std::string name;
        std::int32_t parent = 0;
    };
    /// The type of its message, a process, a thread or view, and an id.
    using NameKey = std::tuple<annotate_wire::Type, std::int32_t, std::int32_t, std::int32_t>;

    bool wants(annotate_wire::Type type) const override;
    void on_message(const annotate_wire::Hello& from, const annotate_wire::Message& message) override;
    bool has_room(std::int32_t pid, std::size_t bytes);
    const Named* find(const NameKey& key) const;

    std::map<NameKey, Named> names_;
    std::map<CounterId, Counter> counters_;
    std::map<JobId, std::map<std::int64_t, std::vector<std::int32_t>>> dependencies_;
    std::set<std::pair<std::int32_t, Time>> exits_;
    std::map<std::int32_t, std::size_t> bytes_by_process_;
    std::size_t bytes_ = 0;
    std::uint64_t left_out_ = 0;
    bool has_end_ = false;
};

/// `Title: Name`.
CounterLabel annotated_counter_label(std::string_view title, std::string_view name, std::string_view units,
                                     std::string_view value_class);

/// No more of a name than an output could show.
std::string_view shortened_name(std::string_view name);

} // namespace gharial::tools
