#include "tools/export/perfetto_spans.hpp"

#include "core/base/format.hpp"
#include "tools/export/annotation_text.hpp"
#include "tools/export/perfetto_fields.hpp"
#include "tools/export/stack_text.hpp"

namespace gharial::tools {
namespace {

std::string_view category_of(Span::Kind kind) {
    switch (kind) {
    case Span::Kind::outage: return "outage";
    case Span::Kind::run_queue: return "run_queue";
    case Span::Kind::interrupt: return "irq";
    case Span::Kind::softirq: return "softirq";
    case Span::Kind::syscall: return "syscall";
    default: return "span";
    }
}

std::string with_instance(std::string_view name, std::int32_t instance, std::string_view instance_name) {
    return instance_name.empty() ? core::formatted("{} [{}]", name, instance)
                                 : core::formatted("{} [{}]", name, instance_name);
}

} // namespace

// Every CPU's idle task has the same id.
PerfettoSlices::Row PerfettoSpans::row_on_thread(Task task, std::optional<std::int32_t> cpu, std::string_view name) {
    const TrackId owner = tracks_.of_task(task);
    if (owner != no_track) {
        return {owner, std::string(name)};
    }
    return {tracks_.group("kernel"), cpu ? with_instance(name, *cpu, "") : std::string(name)};
}

PerfettoSlices::Row PerfettoSpans::row_of(const Span& span) {
    const Task task = span.thread ? catalog_.threads[*span.thread].task : span.task;
    switch (span.kind) {
    case Span::Kind::job: break;
    case Span::Kind::outage: return {group_of(span.provider), "down"};
    case Span::Kind::call: {
        PerfettoSlices::Row row = row_on_thread(task, span.cpu, span.queue);
        row.nests = true;
        return row;
    }
    case Span::Kind::async: return row_on_thread({.pid = span.task.pid}, std::nullopt, span.queue);
    case Span::Kind::run_queue: return row_on_thread(task, span.cpu, "run queue");
    case Span::Kind::syscall: return row_on_thread(task, span.cpu, "system calls");
    case Span::Kind::interrupt:
    case Span::Kind::softirq: return row_on_thread({}, span.cpu, category_of(span.kind));
    }
    return {group_of(span.provider),
            span.instance ? with_instance(span.queue, *span.instance, span.instance_name) : std::string(span.queue)};
}

void PerfettoSpans::add(const Span& span) {
    const bool is_nameless_wait = span.kind == Span::Kind::run_queue && span.name.empty();
    ProtoMessage details = describe_event(category_of(span.kind), is_nameless_wait ? "runnable" : span.name);
    if (span.kind == Span::Kind::job && span.task.pid > 0) {
        annotate(details, "pid", span.task.pid);
    }
    if (span.kind == Span::Kind::job && span.task.tid > 0) {
        annotate(details, "tid", span.task.tid);
    }
    if (span.id) {
        annotate(details, "id", static_cast<std::int64_t>(*span.id));
    }
    if (!span.dependencies.empty()) {
        annotate(details, "after", job_list_text(span.dependencies));
    }
    if (span.colour) {
        annotate(details, "colour", colour_text(span.colour));
    }
    if (span.submitted) {
        annotate(details, "wait_ns",
                 static_cast<std::int64_t>(static_cast<std::uint64_t>(span.time) - *span.submitted));
    }
    if (span.unfinished) {
        annotate(details, "unfinished", 1);
    }
    slices_.add(row_of(span), span.time, span.duration, std::move(details));
}

void PerfettoSpans::add(const Marker& marker, std::optional<ThreadId> thread) {
    ProtoMessage details = describe_event(marker.image ? "image" : "marker", marker.text);
    if (marker.colour) {
        annotate(details, "colour", colour_text(marker.colour));
    }
    if (marker.image) {
        annotate(details, "format", image_format(*marker.image));
        annotate(details, "bytes", static_cast<std::int64_t>(marker.image->size()));
    }
    const auto row = row_on_thread(thread ? catalog_.threads[*thread].task : marker.task, std::nullopt, "markers");
    TrackId& track = marker_tracks_[row.parent];
    track = track != no_track ? track : tracks_.add(row.parent, row.name);
    tracks_.instant(track, marker.time, details);
}

void PerfettoSpans::add(const OffCpuWait& wait) {
    using namespace perfetto;
    ProtoMessage details = describe_event("off_cpu", wait_reason_names[static_cast<std::size_t>(wait.reason)]);
    if (wait.stack != no_stack) {
        if (sent_stacks_.insert(wait.stack).second) {
            packets_.intern(interned::annotation_strings, wait.stack, stack_text(catalog_, wait.stack));
        }
        details.message(
            track_event::annotation,
            ProtoMessage().text(annotation::name, "stack").number(annotation::string_value_iid, wait.stack));
    }
    slices_.add(row_on_thread(catalog_.threads[wait.thread].task, wait.cpu, "off CPU"), wait.time, wait.duration,
                std::move(details));
}

void PerfettoSpans::add(const PowerOff& interval) {
    const std::string name = "powered off";
    slices_.add({group_of(interval.provider), interval.instance == all_instances
                                                  ? name
                                                  : with_instance(name, interval.instance, interval.instance_name)},
                interval.time, interval.duration, describe_event("power", name));
}

} // namespace gharial::tools
