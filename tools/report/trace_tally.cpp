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
    TraceSpanTally(const TallyContext& context, const TraceThreads& threads, SpanTally& spans)
        : context_(context), threads_(threads), spans_(spans) {}

    void add(TraceSpan span) {
        if (span.kind == TraceSpan::Kind::run_queue) {
            // The others ran unseen for some of the time that they seem to have waited.
            if (!threads_.is_followed(span.task.tid)) {
                return;
            }
            span.task.pid = threads_.pid_of(span.task.tid);
        }
        if (!context_.selection.has(span.time, span.cpu, span.task)) {
            return;
        }
        spans_.add_traced(span);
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
        default: break;
        }
    }

    void finish(TraceFigures& figures) {
        for (auto& [tid, thread] : run_queue_) {
            thread.task = {threads_.pid_of(tid), tid};
            thread.name = threads_.name_of(tid);
        }
        for (auto& [key, interrupt] : interrupts_) {
            std::tie(interrupt.is_soft, interrupt.number, interrupt.name) = key;
        }
        figures.run_queue = longest_first(run_queue_, &RunQueueFigures::waits);
        figures.interrupts = longest_first(interrupts_, &InterruptFigures::durations);
        figures.syscalls = longest_first(syscalls_, &SyscallFigures::durations);
    }

private:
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

    const TallyContext& context_;
    const TraceThreads& threads_;
    SpanTally& spans_;
    std::map<std::int32_t, RunQueueFigures> run_queue_;
    std::map<std::tuple<bool, std::optional<std::int64_t>, std::string>, InterruptFigures> interrupts_;
    std::map<std::string, SyscallFigures, std::less<>> syscalls_;
};

/// Counts the events and overruns that pass the filters.
class HitTally final : public TraceSink {
public:
    HitTally(const TallyContext& context, TraceReader& reader, SessionTally& session)
        : context_(context), reader_(reader), session_(session) {}

    bool wants_text(const EventKind& kind) override {
        hits_.resize(std::max(hits_.size(), kind.number + 1));
        return context_.wanted.kernel_events && context_.observer.wants_text(kind);
    }

    void on_trace_event(const TraceEvent& event) override {
        if (context_.selection.has(event.time, event.cpu, event.task)) {
            ++hits_[event.kind->number];
            if (context_.wanted.kernel_events) {
                context_.observer.on_kernel_event(event, reader_.names());
            }
        }
    }

    void on_overrun(const TraceOverrun& overrun) override {
        // gharial's own stream has these among its losses already.
        if (!context_.capture.index().has_own_stream()) {
            session_.on_perf_loss(overrun.time, overrun.cpu, overrun.count);
        }
        if (context_.selection.times().contains(overrun.time) && context_.selection.has_cpu(overrun.cpu)) {
            overruns_[overrun.cpu] += overrun.count;
            context_.observer.on_overrun(overrun);
        }
    }

    void finish(Report& report) const {
        for (std::size_t number = 0; number < hits_.size(); ++number) {
            if (hits_[number] != 0) {
                report.events[reader_.kinds().all()[number].path] += hits_[number];
            }
        }
        const TraceDamage& damage = reader_.damage();
        report.trace = {overruns_, damage.bad_pages, damage.bad_lines, damage.bad_records, damage.unknown_records};
    }

private:
    const TallyContext& context_;
    TraceReader& reader_;
    SessionTally& session_;
    std::vector<std::uint64_t> hits_;                ///< by the kind's number
    std::map<std::int32_t, std::uint64_t> overruns_; ///< by CPU
};

} // namespace

void tally_trace(const TallyContext& context, TraceReader& reader, const TraceTallies& tallies, Report& report) {
    const SourceNames& names = context.capture.names();
    TraceSpanTally spans(context, reader.threads(), tallies.spans);
    const SpanReceiver receiver = [&](const TraceSpan& span) { spans.add(span); };
    HitTally hits(context, reader, tallies.session);
    RunQueueFinder run_queue(receiver);
    InterruptFinder interrupts(receiver);
    SyscallFinder syscalls(context.capture.index(), receiver);
    CallFinder calls(reader.names(), receiver);
    TraceCounters values(context.capture, tallies.counters, [&](CounterLabel label) {
        return tallies.counters.declare(std::move(label), std::string(names.provider(names.provider_named("ftrace"))));
    });
    std::vector<TraceSink*> sinks{&hits, &run_queue, &interrupts, &syscalls, &calls, &values};
    sinks.insert(sinks.end(), tallies.others.begin(), tallies.others.end());
    reader.read(sinks);
    reader.threads().give_names_to(context.processes);

    hits.finish(report);
    spans.finish(report.trace);
    for (const std::vector<std::string>& more : {reader.warnings(), values.warnings()}) {
        report.warnings.insert(report.warnings.end(), more.begin(), more.end());
    }
}

} // namespace gharial::tools
