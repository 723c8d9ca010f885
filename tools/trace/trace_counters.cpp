#include "tools/trace/trace_counters.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "tools/trace/atrace.hpp"

#include <fnmatch.h>
#include <gharial/parse.hpp>

#include <stdexcept>

namespace gharial::tools {
namespace {

std::optional<Number> to_counter_value(std::string_view text) {
    if (const auto integer = to_integer(text, 0)) {
        return *integer;
    }
    const auto real = to_real(text);
    return real ? std::optional<Number>(*real) : std::nullopt;
}

/// A counter that names no event has its regex tried on all.
bool is_counted_by(const CounterLabel& label, const EventKind& kind) {
    const std::string& events = label.enable.empty() ? label.tracepoint : label.enable;
    return events.empty() || events == kind.group || events == kind.name ||
           ::fnmatch(events.c_str(), kind.path.c_str(), 0) == 0;
}

// As when perf collects it, a tracepoint gives its `arg` or else its hits. Its regex is for when there is only text.
bool goes_by_fields(const CounterLabel& label, const EventKind& kind) {
    return label.arg.empty() ? !label.tracepoint.empty() : kind.format.find(label.arg) != nullptr;
}

/// As trace_pipe has it, from the event's name on.
void write_kernel_line(const TraceEvent& event, std::string& line) {
    const EventKind& kind = *event.kind;
    if (kind.role == EventRole::syscall_entry && !kind.subject.empty()) {
        line.assign("sys_").append(kind.subject).append("(").append(event.text) += ')';
    } else if (kind.role == EventRole::syscall_exit && !kind.subject.empty()) {
        line.assign("sys_").append(kind.subject).append(" -> ").append(event.text);
    } else if (kind.role == EventRole::marker) {
        line.assign("tracing_mark_write: ").append(event.text);
    } else {
        line.assign(kind.format.name).append(": ").append(event.text);
    }
}

} // namespace

TraceCounters::TraceCounters(const Capture& capture, Sink& values, Declare declare)
    : values_(values), declare_(std::move(declare)) {
    for (const auto& [key, label] : capture.manifest().counters) {
        const bool came_through_perf = capture.index().events().contains(key);
        if (!core::lower_case(label.name).starts_with("ftrace_") || came_through_perf ||
            (label.tracepoint.empty() && label.enable.empty() && label.regex.empty())) {
            continue;
        }
        try {
            Rule rule{key, &label};
            if (!label.regex.empty()) {
                rule.regex.emplace(gharial::regex::compile_regex(label.regex));
            }
            rules_.push_back(std::move(rule));
        } catch (const std::invalid_argument& fault) {
            warnings_.push_back(core::formatted("{} has no values: its regex is wrong: {}", label.name, fault.what()));
        }
    }
}

bool TraceCounters::wants_text(const EventKind& kind) {
    rules_by_kind_.resize(std::max(rules_by_kind_.size(), kind.number + 1));
    bool wanted = false;
    for (Rule& rule : rules_) {
        const CounterLabel& label = *rule.label;
        if (!is_counted_by(label, kind)) {
            continue;
        }
        if (!label.arg.empty() && !rule.regex && !kind.format.fields.empty() && !goes_by_fields(label, kind)) {
            warnings_.push_back(
                core::formatted("{} has no values: {} has no field {}", label.name, kind.path, label.arg));
            continue;
        }
        rules_by_kind_[kind.number].push_back(&rule);
        wanted = wanted || (rule.regex && !goes_by_fields(label, kind));
    }
    return wanted;
}

void TraceCounters::on_trace_event(const TraceEvent& event) {
    for (Rule* rule : rules_by_kind_[event.kind->number]) {
        apply(*rule, event);
    }
    if (event.kind->role == EventRole::marker) {
        follow_marker(event);
    }
}

void TraceCounters::apply(Rule& rule, const TraceEvent& event) {
    const CounterLabel& label = *rule.label;
    ValuePlace place{event.time, rule.key, event.cpu, std::max(event.task.tid, 0), true};
    if (label.is_cpu_frequency()) {
        // Any CPU may set another's.
        place = {event.time, rule.key, static_cast<std::int32_t>(event.integer("cpu_id").value_or(event.cpu))};
    }
    std::optional<std::int64_t> value = 1;
    if (rule.regex && (event.is_line || !goes_by_fields(label, *event.kind))) {
        apply_regex(*rule.regex, place, event);
        return;
    }
    if (!label.arg.empty()) {
        value = event.integer(label.arg);
    } else if (label.is_cpu_frequency()) {
        // gatord's XML has no `arg`, and the kernel gives kHz.
        const auto kilohertz = event.integer("state");
        value = kilohertz ? std::optional(std::int64_t{static_cast<std::uint32_t>(*kilohertz)} * 1000) : std::nullopt;
    }
    value ? values_.on_value(place, *value) : values_.on_gap(place);
}

void TraceCounters::apply_regex(gharial::regex::RegexMatcher& regex, const ValuePlace& place, const TraceEvent& event) {
    write_kernel_line(event, line_);
    if (const auto group = regex.search(line_)) {
        const auto value = regex.has_group() ? to_counter_value(*group) : Number(std::int64_t{1});
        value ? values_.on_value(place, *value) : values_.on_gap(place);
    }
}

void TraceCounters::follow_marker(const TraceEvent& event) {
    const auto marker = parse_atrace(event.marker_text());
    const auto value =
        marker && marker->form == AtraceMarker::Form::counter ? to_counter_value(marker->number) : std::nullopt;
    if (!marker || !value) {
        return;
    }
    auto known = marker_keys_.find(marker->name);
    if (known == marker_keys_.end()) {
        const std::string name(marker->name);
        const CounterLabel label{
            .name = "atrace: " + name, .title = "atrace", .label = name, .value_class = "absolute"};
        known = marker_keys_.emplace(name, declare_(label)).first;
    }
    values_.on_value({event.time, known->second, 0, marker->pid}, *value);
}

} // namespace gharial::tools
