#include "tools/trace/event_kinds.hpp"
#include "tools/trace/span_finder.hpp"

#include <gharial/parse.hpp>

namespace gharial::tools {
namespace {

// raw_syscalls prints "NR 3 (...)" and "NR 3 = 0"; syscalls prints no number, and "0x0".
std::optional<std::int64_t> syscall_number(const TraceEvent& event) {
    if (std::string_view words = event.text; event.is_line) {
        return take_word(words) == "NR" ? to_integer(take_word(words)) : std::nullopt;
    }
    if (event.kind->subject.empty()) {
        return event.integer("id");
    }
    const auto number = event.integer("__syscall_nr");
    return number ? number : event.integer("nr");
}

std::optional<std::int64_t> syscall_result(const TraceEvent& event) {
    if (!event.is_line) {
        return event.integer("ret");
    }
    const std::string_view word = event.text.substr(event.text.rfind(' ') + 1);
    const auto bits = to_unsigned(word, 0);
    return bits ? std::optional(static_cast<std::int64_t>(*bits)) : to_integer(word);
}

bool could_be_same_call(const TraceSpan& call, std::optional<std::int64_t> number) {
    return !call.number || !number || call.number == number;
}

} // namespace

SyscallFinder::SyscallFinder(const CaptureIndex& index, SpanReceiver receiver) : receiver_(std::move(receiver)) {
    for (std::string_view entry : attribute_items(index, "ftrace.syscalls")) {
        if (const auto number = to_integer(take_word(entry))) {
            names_[*number] = trim(entry);
        }
    }
}

void SyscallFinder::on_trace_event(const TraceEvent& event) {
    if (event.kind->role == EventRole::syscall_entry) {
        enter(event);
    } else if (event.kind->role == EventRole::syscall_exit) {
        leave(event);
    }
}

void SyscallFinder::enter(const TraceEvent& event) {
    const bool is_raw = event.kind->subject.empty();
    const auto number = syscall_number(event);
    Call& call = calls_[event.task.tid];
    const bool is_open = call.seen_raw || call.seen_named;
    const bool is_second_sight =
        is_open && !(is_raw ? call.seen_raw : call.seen_named) && could_be_same_call(call.span, number);
    if (!is_second_sight) {
        if (is_open) {
            report(call.span);
        }
        call = {{.kind = TraceSpan::Kind::syscall, .time = event.time, .cpu = event.cpu, .task = event.task}};
    }
    (is_raw ? call.seen_raw : call.seen_named) = true;
    call.span.number = number ? number : call.span.number;
    call.span.name = is_raw ? call.span.name : std::string_view(event.kind->subject);
}

void SyscallFinder::leave(const TraceEvent& event) {
    const auto found = calls_.find(event.task.tid);
    if (found == calls_.end() || !(found->second.seen_raw || found->second.seen_named)) {
        return;
    }
    TraceSpan span = std::exchange(found->second, {}).span;
    // After rt_sigreturn the number is -1.
    const auto number = syscall_number(event);
    const auto ended = span_until(event, span.kind, span.time, {});
    if (ended && (number == -1 || could_be_same_call(span, number))) {
        span.duration = ended->duration;
        span.cpu = event.cpu;
        span.result = number == -1 ? std::nullopt : syscall_result(event);
    }
    report(span);
}

// The table has the names that programs know: the event for uname is sys_enter_newuname.
void SyscallFinder::report(TraceSpan span) {
    std::string numbered;
    if (const auto listed = span.number ? names_.find(*span.number) : names_.end(); listed != names_.end()) {
        span.name = listed->second;
    } else if (span.name.empty()) {
        numbered = span.number ? "syscall " + std::to_string(*span.number) : "unknown";
        span.name = numbered;
    }
    receiver_(span);
}

void SyscallFinder::on_overrun(const TraceOverrun& /*overrun*/) {
    on_trace_end();
}

void SyscallFinder::on_trace_end() {
    for (const auto& [tid, call] : std::exchange(calls_, decltype(calls_)())) {
        if (call.seen_raw || call.seen_named) {
            report(call.span);
        }
    }
}

} // namespace gharial::tools
