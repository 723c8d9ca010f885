#include "tools/trace/atrace.hpp"
#include "tools/trace/span_finder.hpp"

#include <gharial/parse.hpp>

#include <algorithm>

namespace gharial::tools {
namespace {

constexpr std::size_t deepest_calls = 256;
constexpr std::size_t most_async_markers = 65536;

/// Every CPU's idle task has id 0.
std::int64_t thread_of(const TraceEvent& event) {
    return event.task.tid != 0 ? event.task.tid : (std::int64_t{event.cpu} + 1) * (std::int64_t{1} << 31U);
}

// A kprobe with no kretprobe begins for ever, so the oldest give way.
template <typename Stack>
void begin_call(Stack& stack, Time time, std::string_view name) {
    if (stack.size() == deepest_calls) {
        stack.erase(stack.begin(), stack.begin() + deepest_calls / 2);
    }
    stack.push_back({time, std::string(name)});
}

} // namespace

void CallFinder::on_trace_event(const TraceEvent& event) {
    switch (event.kind->role) {
    case EventRole::probe_entry: begin_call(probes_[{thread_of(event), event.kind->subject}], event.time, {}); break;
    case EventRole::probe_return: end_probe(event); break;
    case EventRole::function_return: end_function(event); break;
    case EventRole::marker: follow_marker(event); break;
    default: break;
    }
}

void CallFinder::on_overrun(const TraceOverrun& /*overrun*/) {
    probes_.clear();
    markers_.clear();
    async_markers_.clear();
}

void CallFinder::end_probe(const TraceEvent& event) {
    std::vector<Begun>& stack = probes_[{thread_of(event), event.kind->subject}];
    if (!stack.empty()) {
        if (const auto span = span_until(event, TraceSpan::Kind::probe, stack.back().time, event.kind->subject)) {
            receiver_(*span);
        }
        stack.pop_back();
    }
}

// The record holds both times, but on a clock that need not be the buffer's.
void CallFinder::end_function(const TraceEvent& event) {
    const auto address = event.integer("func");
    const auto called = event.integer("calltime");
    const auto returned = event.integer("rettime");
    std::int64_t duration = 0;
    Time start = 0;
    if (!address || !called || !returned || __builtin_sub_overflow(*returned, *called, &duration) ||
        __builtin_sub_overflow(event.time, duration, &start)) {
        return;
    }
    const auto bits = static_cast<std::uint64_t>(*address);
    std::string unnamed;
    std::string_view name = names_.find(bits).function;
    if (name.empty()) {
        append_hexadecimal(unnamed, bits);
        name = unnamed;
    }
    if (const auto span = span_until(event, TraceSpan::Kind::function, start, name)) {
        receiver_(*span);
    }
}

void CallFinder::follow_marker(const TraceEvent& event) {
    using Form = AtraceMarker::Form;
    const auto marker = parse_atrace(event.marker_text());
    if (!marker || marker->form == Form::counter) {
        return;
    }
    const auto cookie = to_integer(marker->number);
    const auto end = [&](TraceSpan::Kind kind, const Begun& begun) {
        if (auto span = span_until(event, kind, begun.time, begun.name)) {
            span->task.pid = span->task.pid > 0 && !cookie ? span->task.pid : begun.pid;
            span->number = cookie;
            receiver_(*span);
        }
    };
    if (marker->form == Form::begin) {
        std::vector<Begun>& stack = markers_[thread_of(event)];
        begin_call(stack, event.time, marker->name);
        stack.back().pid = marker->pid;
    } else if (marker->form == Form::end) {
        if (std::vector<Begun>& stack = markers_[thread_of(event)]; !stack.empty()) {
            end(TraceSpan::Kind::marker, stack.back());
            stack.pop_back();
        }
    } else if (AsyncKey key{marker->pid, marker->track, cookie.value_or(0)}; marker->form == Form::async_end) {
        if (const auto begun = async_markers_.extract(key)) {
            end(TraceSpan::Kind::async_marker, begun.mapped());
        }
    } else {
        if (async_markers_.size() == most_async_markers) {
            async_markers_.erase(async_markers_.begin());
        }
        async_markers_[std::move(key)] = {event.time, std::string(marker->name), marker->pid};
    }
}

} // namespace gharial::tools
