#include "tools/report/survey.hpp"

#include "tools/annotate/annotation_reader.hpp"
#include "tools/trace/span_finder.hpp"
#include "tools/trace/trace_reader.hpp"

#include <fnmatch.h>

namespace gharial::tools {
namespace {

class Surveyor final : public Sink, public TraceSink, public AnnotationSink {
public:
    Surveyor(const Capture& capture, const std::vector<std::string>& during, Survey& found)
        : capture_(capture), during_(during), found_(found) {}

    void on_sample(const Sample& sample) override { add_activity(sample.cpu, sample.task); }
    void on_switch(const SwitchRecord& change) override { add_activity(change.cpu, change.task); }
    void on_task_name(Task task, std::string_view /*name*/) override { add_task(task); }

    void on_value(const ValuePlace& place, const Number& /*value*/) override {
        const auto& labels = capture_.manifest().counters;
        if (const auto label = labels.find(place.key); label != labels.end() && label->second.per_cpu) {
            found_.cpus.insert(place.instance);
        }
        if (place.task > 0) {
            add_task({.tid = place.task});
        }
    }

    void on_span(const SpanRecord& span) override {
        if (span.queue != outage_queue) {
            add_span(capture_.names().queue(span.provider, span.queue), span.name, span.time, span.duration);
            add_task({span.task.pid, span.task.tid > 0 ? span.task.tid : -1});
        }
    }

    void on_trace_event(const TraceEvent& event) override {
        add_activity(event.cpu, event.task);
        found_.duration = std::max(found_.duration, event.time);
        if (event.kind->role == EventRole::task_switch) {
            add_task({.tid = static_cast<std::int32_t>(event.integer("next_pid").value_or(-1))});
        } else if (event.kind->name == "cpu_frequency") {
            found_.cpus.insert(static_cast<std::int32_t>(event.integer("cpu_id").value_or(event.cpu)));
        }
    }

    void on_annotated_span(const AnnotatedSpan& span) override {
        add_span(std::string(span.queue), span.name, span.time, span.duration);
        add_annotator(span.task);
    }
    void on_marker(const Marker& marker) override { add_annotator(marker.task); }
    std::int32_t on_annotated_counter(const CounterLabel& label) override { return label.per_cpu ? per_cpu_key : 0; }
    void on_annotated_value(const ValuePlace& place, std::int64_t /*value*/) override {
        if (place.key == per_cpu_key) {
            found_.cpus.insert(place.instance);
        }
        add_annotator({.pid = place.task});
    }

    void add_span(std::string queue, std::string_view name, Time time, std::int64_t duration) {
        const auto added = found_.spans.try_emplace({std::move(queue), std::string(name)});
        auto& entry = *added.first;
        if (added.second) {
            entry.second = std::any_of(during_.begin(), during_.end(), [&](const std::string& pattern) {
                return matches_span(pattern, entry.first.first, entry.first.second);
            });
        }
        if (entry.second) {
            // One that took no time still lies within itself.
            found_.during.push_back({time, end_of(time, std::max<std::int64_t>(duration, 1))});
        }
    }

    void add_task(Task task) {
        const std::int32_t id = task.tid <= 0 && task.pid > 0 ? task.pid : task.tid;
        if (id >= 0) {
            std::int32_t& pid = found_.pids.try_emplace(id, -1).first->second;
            pid = task.pid > 0 || id == 0 ? task.pid : pid;
        }
    }

private:
    static constexpr std::int32_t per_cpu_key = 1;

    void add_annotator(Task task) { add_task({task.pid, task.tid > 0 ? task.tid : -1}); }

    void add_activity(std::int32_t cpu, Task task) {
        found_.cpus.insert(cpu);
        add_task(task);
    }

    const Capture& capture_;
    const std::vector<std::string>& during_;
    Survey& found_;
};

} // namespace

Survey survey(const Capture& capture, const std::vector<std::string>& during) {
    Survey found;
    Surveyor surveyor(capture, during, found);
    KernelSymbols kernel;
    TraceStore store(capture.index());
    AnnotationIndex index;
    found.duration =
        capture.replay({found.processes.get(), &kernel, &store, &surveyor, &index}, Depth::everything).latest;
    found.processes->settle();

    TraceReader reader(capture, store, *found.processes, kernel);
    CallFinder calls(reader.names(), [&](const TraceSpan& span) {
        surveyor.add_span(std::string(queue_name_of(span.kind)), span.name, span.time, span.duration.value_or(0));
        surveyor.add_task(span.task);
    });
    AnnotationReader annotations(capture, index, found.duration, surveyor);
    reader.read({&surveyor, &calls, &annotations});
    annotations.read();
    found.duration = std::max(found.duration, annotations.duration());
    reader.threads().give_names_to(*found.processes);
    for (auto& [tid, pid] : found.pids) {
        pid = pid >= 0 ? pid : reader.threads().pid_of(tid);
    }
    return found;
}

bool matches_name(const std::string& pattern, const std::string& name) {
    return pattern == name || ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

bool matches_span(const std::string& pattern, const std::string& queue, const std::string& name) {
    return matches_name(pattern, name) ||
           (pattern.find('/') != std::string::npos && matches_name(pattern, queue + '/' + name));
}

} // namespace gharial::tools
