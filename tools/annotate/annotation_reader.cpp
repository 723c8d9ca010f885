#include "tools/annotate/annotation_reader.hpp"

#include "core/base/format.hpp"

namespace gharial::tools {
namespace {

constexpr Time one_minute = 60'000'000'000;
constexpr Time one_day = one_minute * 60 * 24;

std::string unnamed_counter(std::int32_t id) {
    return core::formatted("counter {}", static_cast<std::uint32_t>(id));
}

/// The kernel's have their type in the top byte.
Colour kernel_colour(const TraceEvent& event) {
    constexpr std::uint32_t first_with_rgb = 5;
    const auto word = static_cast<std::uint32_t>(event.integer("color").value_or(0));
    return word >> 24U >= first_with_rgb ? Colour(word & 0xffffffU) : std::nullopt;
}

} // namespace

AnnotationReader::AnnotationReader(const Capture& capture, const AnnotationIndex& index, Time duration,
                                   AnnotationSink& sink)
    : capture_(capture), index_(index), sink_(sink), start_(capture.index().summary().value_or(Summary{}).start),
      duration_(duration),
      latest_plausible_(std::min(duration, 1000 * one_day) + (index.has_end() ? one_minute : one_day)) {}

void AnnotationReader::on_trace_event(const TraceEvent& event) {
    if (!event.kind->name.starts_with("gator_") || event.record.empty()) {
        return;
    }
    const std::string_view kind = event.kind->name;
    const auto tid = std::max(static_cast<std::int32_t>(event.integer("tid").value_or(-1)), -1);
    const Task task{tid > 0 && tid == event.task.tid ? event.task.pid : -1, tid};
    if (kind == "gator_bookmark") {
        sink_.on_marker({event.time, task, event.string("label"), kernel_colour(event)});
    } else if (kind == "gator_text") {
        const std::pair id(tid, std::string(shortened_name(event.string("channel"))));
        if (has_room(0, kernel_channels_.contains(id))) {
            Channel& channel = kernel_channels_[id];
            channel.queue = "Kernel: " + id.second;
            change_text(channel, {event.time, std::string(event.string("label")), kernel_colour(event), task});
        }
    } else if (kind == "gator_counter") {
        const char* value_class = event.integer("isdelta").value_or(0) != 0 ? "delta" : "absolute";
        add_value(declare(annotated_counter_label(event.string("title"), event.string("name"), event.string("units"),
                                                  value_class),
                          0),
                  {.time = event.time, .task = std::max(tid, 0)}, event.integer("value").value_or(0));
    }
}

void AnnotationReader::read() {
    if (index_.has_streams()) {
        for (const auto& [id, counter] : index_.counters()) {
            if (!counter.is_activity) {
                key_of(id);
            }
        }
        capture_.replay({static_cast<MessageSink*>(this)}, Depth::declarations);
    }
    const auto end_channel = [this](const Channel& channel) {
        if (channel.open) {
            emit(*channel.open, std::nullopt, {.is_on_channel = true, .queue = channel.queue});
        }
    };
    for (const auto& [id, channel] : channels_) {
        end_channel(channel);
    }
    for (const auto& [id, channel] : kernel_channels_) {
        end_channel(channel);
    }
    for (auto& [id, lane] : lanes_) {
        while (!lane.switches.empty()) {
            take_first_switch(id, lane);
        }
        end_activity(id, lane, std::nullopt);
    }
    for (const auto& [id, job] : running_jobs_) {
        emit_job(id, job, std::nullopt);
    }
}

// A program gives its own times, and one on the wrong clock must not stretch everyone's timeline.
std::optional<Time> AnnotationReader::time_of(const annotate_wire::Message& message) {
    using Type = annotate_wire::Type;
    const auto time = static_cast<Time>(static_cast<std::uint64_t>(message.time.value_or(0)) - start_);
    const bool is_job = message.type == Type::job || message.type == Type::job_start;
    const std::int64_t length = message.type == Type::job ? message.value : 0;
    if (time < -(is_job ? one_day : one_minute) || time > latest_plausible_ || length < 0 ||
        length > latest_plausible_ - time) {
        ++mistimed_;
        return std::nullopt;
    }
    duration_ = index_.has_end() ? duration_ : std::max(duration_, time);
    return time;
}

void AnnotationReader::on_message(const annotate_wire::Hello& from, const annotate_wire::Message& message) {
    using Type = annotate_wire::Type;
    if (annotate_wire::is_definition(message.type) || message.type == Type::job_dependencies) {
        return;
    }
    const std::optional<Time> time = time_of(message);
    if (!time) {
        return;
    }
    const Task task{from.pid, from.tid};
    const JobId job{from.pid, message.view, message.id};
    const CounterId counter = AnnotationIndex::counter_id(from, message.id);
    const auto begun = [&] { return Begun{*time, std::string(message.text), message.colour, task, message.parent}; };
    switch (message.type) {
    case Type::text:
    case Type::coloured_text:
        if (const std::tuple id(from.pid, from.tid, message.id); has_room(from.pid, channels_.contains(id))) {
            Channel& channel = channels_[id];
            if (channel.queue.empty()) {
                channel.queue = index_.channel_name(task, message.id);
            }
            change_text(channel, begun());
        }
        break;
    case Type::image: sink_.on_marker({*time, task, message.text, std::nullopt, message.image}); break;
    case Type::marker:
    case Type::coloured_marker: sink_.on_marker({*time, task, message.text, message.colour}); break;
    case Type::counter_value:
        add_value(key_of(counter), {.time = *time, .instance = message.core, .task = std::max(counter.first, 0)},
                  message.value);
        break;
    case Type::activity_switch:
        switch_activity({counter, message.core}, *time, message.value, {from.pid, message.tid});
        break;
    case Type::job: emit_job(job, begun(), *time + message.value, message.dependencies); break;
    case Type::job_start: start_job(job, begun()); break;
    default: stop_job(job, *time);
    }
}

bool AnnotationReader::has_room(std::int32_t pid, bool is_known) {
    constexpr std::size_t most_of_process = 1U << 17U;
    if (is_known) {
        return true;
    }
    std::size_t& open = open_by_process_[pid];
    const bool fits = open < most_of_process;
    fits ? ++open : ++beyond_limits_;
    return fits;
}

void AnnotationReader::emit(const Begun& begun, std::optional<Time> end, AnnotatedSpan span) {
    span.unfinished = !end;
    if (!end) {
        end = span.is_on_channel ? index_.exit_after(begun.task.tid, begun.time).value_or(duration_) : duration_;
    }
    span.name = begun.name;
    span.time = begun.time;
    // A damaged capture's times may be anything.
    span.duration = *end > begun.time ? static_cast<std::int64_t>(std::min<std::uint64_t>(
                                            static_cast<std::uint64_t>(*end) - begun.time, INT64_MAX))
                                      : 0;
    span.task = begun.task;
    span.colour = begun.colour;
    sink_.on_annotated_span(span);
}

void AnnotationReader::change_text(Channel& channel, Begun next) {
    if (channel.open) {
        emit(*channel.open, next.time, {.is_on_channel = true, .queue = channel.queue});
    }
    channel.open = next.name.empty() ? std::nullopt : std::optional(std::move(next));
}

void AnnotationReader::switch_activity(const LaneId& id, Time time, std::int64_t activity, Task task) {
    constexpr std::size_t most_waiting = 1U << 16U;
    if (has_room(task.pid, lanes_.contains(id))) {
        Lane& lane = lanes_[id];
        lane.switches.emplace(time, std::pair(activity, task));
        if (++waiting_switches_ > most_waiting) {
            take_first_switch(id, lane);
        }
    }
}

void AnnotationReader::take_first_switch(const LaneId& id, Lane& lane) {
    const auto first = lane.switches.extract(lane.switches.begin());
    --waiting_switches_;
    end_activity(id, lane, first.key());
    const auto [activity, task] = first.mapped();
    if (activity == 0) {
        return;
    }
    lane.open = {.time = first.key(), .name = core::formatted("activity {}", activity), .task = task};
    if (const auto counter = index_.counters().find(id.first);
        counter != index_.counters().end() && activity > 0 && activity <= std::ssize(counter->second.activities)) {
        std::tie(lane.open->name, lane.open->colour) = counter->second.activities[activity - 1];
    }
}

void AnnotationReader::end_activity(const LaneId& id, Lane& lane, std::optional<Time> end) {
    if (!lane.open) {
        return;
    }
    const auto counter = index_.counters().find(id.first);
    const bool is_defined = counter != index_.counters().end();
    const std::string queue = is_defined ? counter->second.label.name : "Unnamed: " + unnamed_counter(id.first.second);
    const bool has_cores = id.second != 0 || (is_defined && counter->second.has_cores);
    emit(*lane.open, end, {.queue = queue, .core = has_cores ? std::optional(id.second) : std::nullopt});
    lane.open.reset();
}

void AnnotationReader::start_job(const JobId& id, Begun job) {
    const std::int32_t pid = job.task.pid;
    if (const auto stop = early_stops_.extract(id)) {
        --open_by_process_[pid];
        if (stop.mapped() >= job.time) {
            return emit_job(id, job, stop.mapped());
        }
    }
    if (const auto earlier = running_jobs_.find(id); earlier != running_jobs_.end()) {
        emit_job(id, earlier->second, job.time);
        earlier->second = std::move(job);
    } else if (has_room(pid, false)) {
        running_jobs_.emplace(id, std::move(job));
    }
}

void AnnotationReader::stop_job(const JobId& id, Time time) {
    const std::int32_t pid = std::get<0>(id);
    if (const auto job = running_jobs_.extract(id)) {
        --open_by_process_[pid];
        emit_job(id, job.mapped(), time);
    } else if (has_room(pid, early_stops_.contains(id))) {
        early_stops_[id] = time;
    }
}

void AnnotationReader::emit_job(const JobId& id, const Begun& job, std::optional<Time> end,
                                std::vector<std::int32_t> after) {
    const auto [pid, view, number] = id;
    const auto own_end = static_cast<std::int64_t>(static_cast<std::uint64_t>(end.value_or(duration_)) + start_);
    if (const std::vector<std::int32_t>* given = index_.dependencies(id, own_end); given != nullptr && after.empty()) {
        after = *given;
    }
    std::vector<std::uint64_t> dependencies;
    dependencies.reserve(after.size());
    for (const std::int32_t other : after) {
        dependencies.push_back(static_cast<std::uint32_t>(other));
    }
    const std::string queue = index_.track_name(pid, view, job.track);
    emit(job, end, {.queue = queue, .id = static_cast<std::uint32_t>(number), .dependencies = dependencies});
}

std::optional<std::int32_t> AnnotationReader::key_of(const CounterId& id) {
    if (const auto known = keys_.find(id); known != keys_.end()) {
        return known->second;
    }
    const auto counter = index_.counters().find(id);
    const auto key = declare(counter != index_.counters().end()
                                 ? counter->second.label
                                 : annotated_counter_label("Unnamed", unnamed_counter(id.second), "", "absolute"),
                             id.first);
    if (key) {
        keys_.emplace(id, *key);
    }
    return key;
}

// Processes share a counter of one name, unless their values would not compare.
std::optional<std::int32_t> AnnotationReader::declare(CounterLabel label, std::int32_t pid) {
    constexpr std::size_t most_of_process = 1024;
    constexpr std::size_t most = 16384;
    constexpr int most_of_one_name = 16;
    const std::string name = label.name;
    for (int copy = 2; declared_.contains(label.name); ++copy) {
        const auto& [key, other] = declared_.at(label.name);
        if (other.multiplier == label.multiplier && other.units == label.units &&
            other.value_class == label.value_class) {
            return key;
        }
        if (copy > most_of_one_name) {
            return std::nullopt;
        }
        label.name = core::formatted("{} #{}", name, copy);
    }
    if (declared_.size() >= most || counters_by_process_[pid] >= most_of_process) {
        return std::nullopt;
    }
    ++counters_by_process_[pid];
    const std::int32_t key = sink_.on_annotated_counter(label);
    declared_.try_emplace(label.name, key, label);
    return key;
}

void AnnotationReader::add_value(std::optional<std::int32_t> key, ValuePlace place, std::int64_t value) {
    constexpr std::int32_t most_cores = 4096;
    if (!key || place.instance >= most_cores) {
        ++beyond_limits_;
        return;
    }
    place.key = *key;
    place.instance = std::max(place.instance, 0);
    sink_.on_annotated_value(place, value);
}

std::vector<std::string> AnnotationReader::warnings() const {
    std::vector<std::string> texts;
    for (const auto& [count, cause] :
         {std::pair(damaged(), "malformed, of no known type, or cut short"),
          {mistimed_, "timed far outside the capture; the clock must be CLOCK_MONOTONIC_RAW"},
          {beyond_limits_ + index_.left_out(), "beyond the limits on a program's counters, names and open spans"}}) {
        if (count != 0) {
            texts.push_back(core::formatted("{} {} left out as {}", count,
                                            count == 1 ? "annotation is" : "annotations are", cause));
        }
    }
    return texts;
}

} // namespace gharial::tools
