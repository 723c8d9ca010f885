#include "tools/report/trace_tally.hpp"

#include "tools/trace/span_finder.hpp"
#include "tools/trace/trace_counters.hpp"

namespace gharial::tools {
namespace {

template <typename Map, typename Figures>
std::vector<Figures> longest_first(Map& by_key, Series Figures::*series) {
    std::vector<Figures> list;
    list.reserve(by_key.size());
    for (auto& entry : by_key) {
        list.push_back(std::move(entry.second));
    }
    std::stable_sort(list.begin(), list.end(), [&](const Figures& a, const Figures& b) {
        return as_real((a.*series).sum) > as_real((b.*series).sum);
    });
    return list;
}

/// The scheduler's, interrupts' and system calls' spans have tables of their own. The rest join the providers' spans.
class TraceSpanTally {
public:
    TraceSpanTally(SpanTally& spans, std::int32_t provider) : spans_(spans), provider_(provider) {
        using Kind = TraceSpan::Kind;
        for (const auto& [kind, name] : {std::pair{Kind::probe, "kprobes"},
                                         {Kind::function, "function_graph"},
                                         {Kind::marker, "atrace"},
                                         {Kind::async_marker, "atrace async"}}) {
            spans.on_queue({.provider = provider, .queue = queue_of(kind), .name = name});
        }
    }

    void add(const TraceSpan& span) {
        const std::int64_t duration = span.duration.value_or(0);
        switch (span.kind) {
        case TraceSpan::Kind::run_queue: {
            RunQueueFigures& thread = run_queue_[span.task.tid];
            const bool is_longest = thread.waits.values == 0 || Number(duration) > thread.waits.max;
            thread.longest_at = is_longest ? span.time : thread.longest_at;
            thread.waits.add(duration);
            break;
        }
        case TraceSpan::Kind::interrupt:
        case TraceSpan::Kind::softirq:
            interrupts_[{span.kind == TraceSpan::Kind::softirq, span.number, std::string(span.name)}].durations.add(
                duration);
            break;
        case TraceSpan::Kind::syscall: add_syscall(span); break;
        default:
            spans_.on_span({.provider = provider_,
                            .queue = queue_of(span.kind),
                            .time = span.time,
                            .duration = duration,
                            .task = span.task,
                            .name = span.name});
        }
    }

    void finish(const TraceThreads& threads, TraceFigures& figures) {
        // The others ran unseen for some of the time that they seem to have waited.
        std::erase_if(run_queue_, [&](const auto& thread) { return !threads.is_followed(thread.first); });
        for (auto& [tid, thread] : run_queue_) {
            thread.task = {threads.pid_of(tid), tid};
            thread.name = threads.name_of(tid);
        }
        for (auto& [key, interrupt] : interrupts_) {
            std::tie(interrupt.is_soft, interrupt.number, interrupt.name) = key;
        }
        figures.run_queue = longest_first(run_queue_, &RunQueueFigures::waits);
        figures.interrupts = longest_first(interrupts_, &InterruptFigures::durations);
        figures.syscalls = longest_first(syscalls_, &SyscallFigures::durations);
    }

private:
    /// Negative, so that it is none of the provider's own.
    static std::int32_t queue_of(TraceSpan::Kind kind) { return -1 - static_cast<std::int32_t>(kind); }

    void add_syscall(const TraceSpan& span) {
        constexpr std::int64_t lowest_error = -4095;
        auto known = syscalls_.find(span.name);
        if (known == syscalls_.end()) {
            known = syscalls_.emplace(span.name, SyscallFigures{.name = std::string(span.name)}).first;
        }
        SyscallFigures& figures = known->second;
        ++figures.calls;
        figures.errors += span.result && *span.result < 0 && *span.result >= lowest_error ? 1 : 0;
        if (span.duration) {
            figures.durations.add(*span.duration);
        }
    }

    SpanTally& spans_;
    std::int32_t provider_;
    std::map<std::int32_t, RunQueueFigures> run_queue_;
    std::map<std::tuple<bool, std::optional<std::int64_t>, std::string>, InterruptFigures> interrupts_;
    std::map<std::string, SyscallFigures, std::less<>> syscalls_;
};

} // namespace

void tally_trace(TraceReader& reader, SessionTally& session, CounterTally& counters, SpanTally& spans, Report& report) {
    const CaptureIndex& index = reader.capture().index();
    const std::int32_t provider = session.provider_named("ftrace");
    TraceSpanTally tally(spans, provider);
    const SpanReceiver receiver = [&](const TraceSpan& span) { tally.add(span); };
    RunQueueFinder run_queue(receiver);
    InterruptFinder interrupts(receiver);
    SyscallFinder syscalls(index, receiver);
    CallFinder calls(reader.names(), receiver);
    TraceCounters values(reader.capture(), counters, [&](CounterLabel label) {
        return counters.declare(std::move(label), session.provider_name(provider));
    });
    reader.read({&run_queue, &interrupts, &syscalls, &calls, &values});

    report.events = reader.hits();
    const TraceDamage& damage = reader.damage();
    report.trace = {reader.overruns(), damage.bad_pages, damage.bad_lines, damage.bad_records, damage.unknown_records};
    tally.finish(reader.threads(), report.trace);
    // gharial's own stream has these among its losses already.
    if (!index.has_own_stream()) {
        for (const auto& [cpu, count] : reader.overruns()) {
            session.on_perf_loss(count);
        }
    }
    for (const std::vector<std::string>& more : {reader.warnings(), values.warnings()}) {
        report.warnings.insert(report.warnings.end(), more.begin(), more.end());
    }
}

} // namespace gharial::tools
