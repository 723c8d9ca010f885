#include "tools/report/off_cpu_tally.hpp"

#include "core/base/format.hpp"

#include <linux/perf_event.h>

namespace gharial::tools {
namespace {

using ChangeKind = WaitPairer::Change::Kind;

} // namespace

OffCpuTally::OffCpuTally(const TallyContext& context, StackResolver& resolver, const Symbolizer& symbolizer)
    : context_(context), resolver_(resolver), symbolizer_(symbolizer),
      pairer_([this](const WaitPairer::Wait& wait) { count(wait); }), stacks_(WaitPairer::no_stack + 1),
      sites_(WaitPairer::no_stack + 1) {
    const CaptureIndex& index = context.capture.index();
    const PerfEvent* event = index.switch_event();
    wanted_ = index.summary().value_or(Summary{}).off_cpu;
    if (event == nullptr || (event->sample_type & (PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_IP)) == 0) {
        return;
    }
    stack_event_ = event;
    const bool has_records = std::any_of(index.events().begin(), index.events().end(),
                                         [](const auto& entry) { return entry.second.has_switch_records; });
    if (!has_records && event->type == PERF_TYPE_TRACEPOINT) {
        const TraceField* state = index.tracepoint_field(event->config, "prev_state");
        const TraceField* next = index.tracepoint_field(event->config, "next_pid");
        if (state != nullptr && next != nullptr && (event->sample_type & PERF_SAMPLE_RAW) != 0) {
            traced_ = SwitchFields{state, next};
        }
    }
    // gatord does not say that it was asked, but then it has stacks at its switches.
    wanted_ = wanted_ || (!index.has_own_stream() && (has_records || traced_));
}

// The idle task has tid 0, as has any task outside the recorder's pid namespace. One that has been reaped has -1.
void OffCpuTally::add(ChangeKind kind, Task task, Time time, std::int32_t cpu, std::uint32_t site) {
    if (wanted_ && task.tid > 0) {
        const std::size_t thread = kind == ChangeKind::in ? 0 : context_.processes.thread_at(task, time);
        pairer_.add({time, task.tid, static_cast<std::uint32_t>(thread), site, kind, static_cast<std::int16_t>(cpu)});
    }
}

void OffCpuTally::on_sample(const Sample& sample) {
    if (!wanted_ || sample.event != stack_event_) {
        return;
    }
    if (sample.task.tid > 0 && context_.selection.has_task(sample.task, sample.time)) {
        add(ChangeKind::stack, sample.task, sample.time, sample.cpu, site_of(resolver_.resolve(sample)));
    }
    if (traced_) {
        add_traced_switch(sample, *traced_);
    }
}

void OffCpuTally::add_traced_switch(const Sample& sample, SwitchFields fields) {
    constexpr std::int32_t not_runnable = 0xff;
    constexpr std::int32_t dead = 0x30;
    const auto state = fields.state->integer_in(sample.raw);
    const auto next = fields.next->integer_in(sample.raw);
    if (state && next) {
        const ChangeKind out = (*state & not_runnable) == 0 ? ChangeKind::preempted : ChangeKind::blocked;
        add((*state & dead) != 0 ? ChangeKind::exit : out, sample.task, sample.time, sample.cpu);
        add(ChangeKind::in, {.tid = static_cast<std::int32_t>(*next)}, sample.time, sample.cpu);
    }
}

void OffCpuTally::on_switch(const SwitchRecord& change) {
    const ChangeKind out = change.preempted ? ChangeKind::preempted : ChangeKind::blocked;
    add(change.is_out ? out : ChangeKind::in, change.task, change.time, change.cpu);
}

void OffCpuTally::on_exit(Task task, Time time, std::int32_t cpu) {
    add(ChangeKind::exit, task, time, cpu);
}

std::uint32_t OffCpuTally::site_of(const CallStack& stack) {
    const Site site{number_of(stack.frames), context_.wanted.waits ? context_.ids.stack(stack) : no_stack};
    const auto [entry, is_new] = site_numbers_.try_emplace(site, static_cast<std::uint32_t>(sites_.size()));
    if (is_new) {
        sites_.push_back(site);
    }
    return entry->second;
}

std::uint32_t OffCpuTally::number_of(const std::vector<FunctionId>& frames) {
    const auto [entry, is_new] = stack_numbers_.try_emplace(frames, static_cast<std::uint32_t>(stacks_.size()));
    if (is_new) {
        std::optional<WaitReason> reason;
        for (const FunctionId id : frames) {
            if (const Function& function = symbolizer_.functions()[id];
                !reason && function.in_kernel && !function.inlined) {
                reason = wait_reason_in(function.name);
            }
        }
        stacks_.push_back({.frames = &entry->first, .blocked_for = reason.value_or(WaitReason::other)});
    }
    return entry->second;
}

void OffCpuTally::count(const WaitPairer::Wait& wait) {
    const Selection& selection = context_.selection;
    if (!selection.has_cpu(wait.cpu) ||
        !selection.has_task(context_.processes.threads()[wait.thread].task, wait.time)) {
        return;
    }
    const Site site = sites_[wait.stack];
    StackTimes& stack = stacks_[site.first];
    const WaitReason reason = wait.preempted ? WaitReason::preempted : stack.blocked_for;
    threads_.resize(std::max<std::size_t>(threads_.size(), wait.thread + 1));
    const auto end = static_cast<Time>(static_cast<std::uint64_t>(wait.time) + wait.duration);
    selection.times().for_each_part(wait.time, end, [&](Time start, std::int64_t duration) {
        for (WaitTimes* times : {&times_, &stack.times, &threads_[wait.thread]}) {
            times->add(reason, static_cast<std::uint64_t>(duration));
        }
        if (context_.wanted.waits) {
            context_.observer.on_wait(
                {start, duration, wait.cpu, context_.ids.thread(wait.thread, wait.time), site.second, reason});
        }
    });
}

// Every wait ends in the scheduler, which says nothing. The innermost function of the program does.
FunctionId OffCpuTally::waiter_in(const std::vector<FunctionId>& frames) const {
    std::optional<FunctionId> in_kernel;
    for (const FunctionId id : frames) {
        const Function& function = symbolizer_.functions()[id];
        if (function.inlined) {
            continue;
        }
        if (!function.in_kernel) {
            return id;
        }
        if (!in_kernel && !is_scheduler(function.name)) {
            in_kernel = id;
        }
    }
    return in_kernel.value_or(frames.back());
}

void OffCpuTally::finish_functions(OffCpuFigures& figures) const {
    std::map<FunctionId, WaitingFunction> functions;
    for (const StackTimes& stack : stacks_) {
        if (stack.frames == nullptr || stack.times.total() == 0) {
            continue;
        }
        functions[waiter_in(*stack.frames)].self += stack.times.total();
        for (const FunctionId id : std::set(stack.frames->begin(), stack.frames->end())) {
            functions[id].times.add(stack.times);
        }
    }
    for (auto& [id, waiting] : functions) {
        if (const Function& function = symbolizer_.functions()[id]; !function.inlined) {
            waiting.name = function.name;
            waiting.binary = function.binary;
            figures.functions.push_back(std::move(waiting));
        }
    }
    std::stable_sort(figures.functions.begin(), figures.functions.end(),
                     [](const WaitingFunction& a, const WaitingFunction& b) {
                         return std::pair(b.self, b.times.total()) < std::pair(a.self, a.times.total());
                     });
}

void OffCpuTally::finish_stacks(OffCpuFigures& figures) const {
    for (const StackTimes& stack : stacks_) {
        if (stack.frames == nullptr || stack.times.total() == 0) {
            continue;
        }
        WaitingStack& waiting = figures.stacks.emplace_back(WaitingStack{.times = stack.times});
        for (const FunctionId id : *stack.frames) {
            const Function& function = symbolizer_.functions()[id];
            waiting.frames.push_back({function.name, function.inlined, function.in_kernel});
        }
    }
    std::stable_sort(figures.stacks.begin(), figures.stacks.end(),
                     [](const WaitingStack& a, const WaitingStack& b) { return b.times.total() < a.times.total(); });
}

void OffCpuTally::finish(Report& report) {
    if (!wanted_) {
        return;
    }
    pairer_.finish(report.duration);
    OffCpuFigures& figures = report.off_cpu.emplace(OffCpuFigures{.times = times_});
    finish_functions(figures);
    finish_stacks(figures);
    if (pairer_.late() != 0) {
        report.warnings.push_back(core::formatted(
            "off-CPU times are inexact: {} switches lie too far from their place in time order", pairer_.late()));
    }
}

} // namespace gharial::tools
