#include "tools/report/run_tracker.hpp"

#include "tools/trace/span_finder.hpp"

namespace gharial::tools {
namespace {

bool leaves_dead(const TraceEvent& event) {
    constexpr std::int64_t dead_states = 0x30;
    return event.is_line ? event.string("prev_state").find_first_of("XZ") != std::string_view::npos
                         : (event.integer("prev_state").value_or(0) & dead_states) != 0;
}

} // namespace

RunTracker::RunTracker(const TallyContext& context) : context_(context) {
    for (const auto& [key, event] : context.capture.index().events()) {
        expects_switch_records_ = expects_switch_records_ || event.has_switch_records;
    }
}

void RunTracker::on_switch(const SwitchRecord& change) {
    has_switch_records_ = true;
    if (change.is_out) {
        switch_out(change.cpu, change.task, change.time,
                   change.preempted ? RunSlice::End::preempted : RunSlice::End::blocked);
    } else {
        switch_in(change.cpu, change.task, change.time);
    }
}

// A thread that was running when the recording began, or whose switch was lost, has only its samples to show for it.
void RunTracker::on_sample(const Sample& sample) {
    if (!expects_switch_records_ || sample.task.tid <= 0) {
        return;
    }
    has_switch_records_ = true;
    Cpu& cpu = cpus_[sample.cpu];
    if (cpu.run && cpu.run->task.tid == sample.task.tid) {
        cpu.run->last_seen = std::max(cpu.run->last_seen, sample.time);
    } else if (sample.time > (cpu.run ? cpu.run->last_seen : cpu.free_from)) {
        switch_in(sample.cpu, sample.task, sample.time);
    }
}

// Only a system-wide recording sees the switch that follows.
void RunTracker::on_exit(Task task, Time time, std::int32_t cpu) {
    if (std::optional<Run>& run = cpus_[cpu].run; run && run->task.tid == task.tid) {
        run->last_seen = std::max(run->last_seen, time);
        run->exited = true;
    }
}

void RunTracker::on_trace_event(const TraceEvent& event) {
    if (threads_ == nullptr || event.kind->role != EventRole::task_switch) {
        return;
    }
    const auto task_in = [&](std::string_view field) {
        const auto tid = static_cast<std::int32_t>(event.integer(field).value_or(0));
        return Task{threads_->pid_of(tid), tid};
    };
    RunSlice::End why = leaves_runnable(event) ? RunSlice::End::preempted : RunSlice::End::blocked;
    why = leaves_dead(event) ? RunSlice::End::exited : why;
    switch_out(event.cpu, task_in("prev_pid"), event.time, why);
    if (const Task next = task_in("next_pid"); threads_->is_followed(next.tid)) {
        context_.processes.add_traced_name(next.tid, next.tid > 0 ? threads_->name_of(next.tid) : "");
        switch_in(event.cpu, next, event.time);
    }
}

void RunTracker::on_overrun(const TraceOverrun& overrun) {
    if (threads_ != nullptr) {
        end_run(overrun.cpu);
    }
}

void RunTracker::finish(Time end) {
    for (const auto& [number, cpu] : cpus_) {
        end_run(number, cpu.run && !cpu.run->exited ? std::optional(end) : std::nullopt);
    }
}

void RunTracker::switch_in(std::int32_t cpu, Task task, Time time) {
    end_run(cpu);
    if (Cpu& state = cpus_[cpu]; task.tid > 0) {
        state.run = Run{task, std::max(time, state.free_from), time};
    }
}

void RunTracker::switch_out(std::int32_t cpu, Task task, Time time, RunSlice::End why) {
    Cpu& state = cpus_[cpu];
    // One that has been reaped has lost its id.
    if (state.run && (state.run->task.tid == task.tid || task.tid < 0)) {
        state.run->task.pid = state.run->task.pid < 0 ? task.pid : state.run->task.pid;
        end_run(cpu, time, why);
    } else {
        end_run(cpu);
    }
    state.free_from = std::max(state.free_from, time);
}

// With no time, its end was lost, so it ran until it was last seen.
void RunTracker::end_run(std::int32_t cpu, std::optional<Time> time, RunSlice::End why) {
    Cpu& state = cpus_[cpu];
    const std::optional<Run> run = std::exchange(state.run, std::nullopt);
    if (!run) {
        return;
    }
    const Time end = time.value_or(run->last_seen);
    state.free_from = std::max(state.free_from, end);
    const Selection& selection = context_.selection;
    if (selection.has_cpu(cpu) && selection.has_task(run->task, run->since)) {
        why = run->exited ? RunSlice::End::exited : why;
        selection.times().for_each_part(run->since, end, [&](Time start, std::int64_t duration) {
            context_.observer.on_run({start, duration, cpu, context_.ids.thread(run->task, run->since),
                                      start + duration == end ? why : RunSlice::End::unknown});
        });
    }
}

} // namespace gharial::tools
