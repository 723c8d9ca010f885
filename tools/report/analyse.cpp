#include "tools/report/analyse.hpp"

#include "core/base/format.hpp"
#include "tools/report/aux_tally.hpp"
#include "tools/report/counter_tally.hpp"
#include "tools/report/event_tally.hpp"
#include "tools/report/off_cpu_tally.hpp"
#include "tools/report/profile_events.hpp"
#include "tools/report/profile_tally.hpp"
#include "tools/report/span_tally.hpp"
#include "tools/report/trace_tally.hpp"

namespace gharial::tools {
namespace {

void add_outcome(const Outcome& outcome, Report& report) {
    report.duration = outcome.latest;
    report.damage = outcome.damage;
    if (outcome.damage) {
        report.warnings.push_back(outcome.damage->text());
    }
    if (outcome.unowned_records != 0) {
        report.warnings.push_back(core::formatted(
            "{} perf records are left out: the capture does not declare their events", outcome.unowned_records));
    }
}

} // namespace

Report analyse(const std::string& directory, const AnalysisOptions& options, Observer* /*observer*/) {
    const SymbolOptions& symbols = options.symbols;
    const Capture capture(directory);
    const Summary summary = capture.index().summary().value_or(Summary{});

    Processes processes;
    KernelSymbols kernel;
    KeptFiles kept;
    capture.replay({&processes, &kernel, &kept}, Depth::processes);
    processes.settle();
    kept.settle();

    const Target target{.machine = machine_in(summary.uname),
                        .kernel_build_id = kernel.build_id(),
                        .capture_directory = capture.directory()};
    const BinaryFinder finder(symbols, target, kept);
    Binaries binaries(processes, finder, summary.page_size);
    const KernelImage image(symbols.vmlinux, kernel, finder);
    JitSymbols jit(kept, symbols.sysroot);
    Symbolizer symbolizer(binaries, kernel, image, jit, symbols.inlined_frames);
    Unwinder unwinder(binaries, target.machine);
    StackResolver resolver(capture.index(), processes, symbolizer, unwinder);

    SessionTally session;
    EventTally events(capture);
    Report report{.uname = summary.uname};
    ProfileTally profile(capture.index(), choose_profile_events(capture.index(), events, options.event, report),
                         processes, resolver, symbolizer, options.with_lines);
    OffCpuTally off_cpu(capture.index(), processes, resolver, symbolizer);
    CounterTally counters(capture);
    SpanTally spans;
    AuxTally aux;
    TraceStore trace(capture.index());
    add_outcome(
        capture.replay({&session, &events, &profile, &off_cpu, &counters, &spans, &aux, &trace}, Depth::everything),
        report);
    TraceReader trace_reader(capture, trace, processes, kernel);
    tally_trace(trace_reader, session, counters, spans, report);

    session.finish(report);
    events.finish(report);
    off_cpu.finish(report);
    profile.finish(off_cpu.by_thread(), report);
    counters.finish(session, processes, report);
    spans.finish(session, report);
    aux.finish(report);
    for (const std::vector<std::string>& more : {kept.warnings(), symbolizer.warnings(), unwinder.warnings()}) {
        report.warnings.insert(report.warnings.end(), more.begin(), more.end());
    }
    return report;
}

} // namespace gharial::tools
