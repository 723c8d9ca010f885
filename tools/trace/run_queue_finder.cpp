#include "tools/trace/span_finder.hpp"

namespace gharial::tools {

// The bit that marks a preemption differs between kernels, but is always above those for sleeping.
bool leaves_runnable(const TraceEvent& event) {
    constexpr std::int64_t sleeping_states = 0xff;
    return event.is_line ? event.string("prev_state").starts_with('R')
                         : (event.integer("prev_state").value_or(sleeping_states) & sleeping_states) == 0;
}

void RunQueueFinder::on_trace_event(const TraceEvent& event) {
    if (event.kind->role == EventRole::task_wake) {
        // sched_wakeup follows sched_waking, and is nearer to the moment that the thread joins a queue.
        if (State& woken = threads_[event.integer("pid").value_or(0)]; !woken.is_running) {
            woken.waiting_since = event.time;
        }
    } else if (event.kind->role == EventRole::task_switch) {
        threads_[event.integer("prev_pid").value_or(0)] = {
            .waiting_since = leaves_runnable(event) ? std::optional(event.time) : std::nullopt};
        const std::int64_t next = event.integer("next_pid").value_or(0);
        const auto since = std::exchange(threads_[next], {.is_running = true}).waiting_since;
        auto span = since && next > 0 ? span_until(event, TraceSpan::Kind::run_queue, *since, {}) : std::nullopt;
        if (span) {
            span->task = {.tid = static_cast<std::int32_t>(next)};
            receiver_(*span);
        }
    }
}

} // namespace gharial::tools
