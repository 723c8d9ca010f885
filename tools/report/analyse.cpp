#include "tools/report/analyse.hpp"

#include "core/base/format.hpp"
#include "tools/annotate/annotation_reader.hpp"
#include "tools/capture/export_notes.hpp"
#include "tools/report/annotation_tally.hpp"
#include "tools/report/aux_tally.hpp"
#include "tools/report/counter_tally.hpp"
#include "tools/report/event_tally.hpp"
#include "tools/report/off_cpu_tally.hpp"
#include "tools/report/profile_events.hpp"
#include "tools/report/profile_tally.hpp"
#include "tools/report/run_tracker.hpp"
#include "tools/report/span_tally.hpp"
#include "tools/report/trace_tally.hpp"
#include "tools/sampler/sampler_source.hpp"

namespace gharial::tools {
namespace {

class NoObserver final : public Observer {
public:
    Interests interests() const override { return {}; }
};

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

void add_export_notes(const ExportNotes& notes, Report& report) {
    report.damage = report.damage ? report.damage : notes.damage;
    report.warnings.insert(report.warnings.end(), notes.warnings.begin(), notes.warnings.end());
}

} // namespace

Report analyse(const std::string& directory, const AnalysisOptions& options, Observer* observer) {
    const SymbolOptions& symbols = options.symbols;
    const Capture capture(directory);
    const Summary summary = capture.index().summary().value_or(Summary{});

    Processes processes;
    KernelSymbols kernel;
    KeptFiles kept;
    AnnotationIndex annotation_index;
    capture.replay({&processes, &kernel, &kept, &annotation_index}, Depth::processes);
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
    if (SamplerSource* sampler = capture.sampler()) {
        sampler->name_calls_with({processes, symbolizer});
    }
    const Selection selection(capture, options.filters);

    NoObserver nobody;
    observer = observer != nullptr ? observer : &nobody;
    const Interests wanted = observer->interests();
    CatalogBuilder ids(processes, symbolizer, wanted.frames);
    const TallyContext context{capture, processes, selection, *observer, wanted, ids};

    SessionTally session(context);
    EventTally events(capture, selection);
    Report report{.uname = summary.uname};
    ProfileTally profile(context, choose_profile_events(capture.index(), events, options.event, report), resolver,
                         symbolizer, options.with_lines);
    OffCpuTally off_cpu(context, resolver, symbolizer);
    FrequencyTally frequencies(context);
    CounterTally counters(context, frequencies);
    SpanTally spans(context);
    AnnotationTally annotations(context, counters, spans);
    AuxTally aux;
    RunTracker runs(context);
    TraceStore trace(capture.index());

    ids.catalog()->sampled_events = report.sampled_events;
    observer->on_begin(capture, ids.catalog());
    add_outcome(capture.replay({&session, &events, &profile, &off_cpu, &counters, &spans, &aux, &trace,
                                wanted.scheduling ? &runs : nullptr},
                               Depth::everything),
                report);
    add_export_notes(read_export_notes(directory), report);
    TraceReader trace_reader(capture, trace, processes, kernel);
    AnnotationReader annotation_reader(capture, annotation_index, report.duration, annotations);
    TraceTallies tallies{session, counters, spans, {&frequencies, &annotation_reader}};
    if (wanted.scheduling) {
        runs.begin_trace(trace_reader.threads());
        tallies.others.push_back(&runs);
    }
    tally_trace(context, trace_reader, tallies, report);
    annotation_reader.read();
    report.duration = annotation_reader.duration();

    runs.finish(report.duration);
    session.finish(report);
    events.finish(report);
    off_cpu.finish(report);
    profile.finish(off_cpu.by_thread(), report);
    counters.finish(report);
    frequencies.finish(report);
    spans.finish(report);
    annotations.finish(report);
    aux.finish(report);
    SamplerSource::add_switches(report);
    selection.finish(report);
    ids.rename_threads();
    report.symbol_sources = binaries.symbol_sources();
    for (const std::vector<std::string>& more :
         {annotation_reader.warnings(), kept.warnings(), symbolizer.warnings(), unwinder.warnings()}) {
        report.warnings.insert(report.warnings.end(), more.begin(), more.end());
    }
    observer->on_end(report);
    return report;
}

} // namespace gharial::tools
