#include "tools/report/analyse.hpp"

#include "core/base/format.hpp"
#include "tools/report/counter_tally.hpp"
#include "tools/report/event_tally.hpp"
#include "tools/report/profile_tally.hpp"
#include "tools/report/span_tally.hpp"

namespace gharial::tools {
namespace {

void add_outcome(const Outcome& outcome, Report& report) {
    report.duration = outcome.latest;
    report.damage = outcome.damage;
    if (outcome.damage) {
        report.warnings.push_back(core::formatted("the capture is incomplete from byte {}: {}", outcome.damage->offset,
                                                  outcome.damage->reason));
    }
    if (outcome.unowned_records != 0) {
        report.warnings.push_back(core::formatted(
            "{} perf records are left out: the capture does not declare their events", outcome.unowned_records));
    }
}

} // namespace

Report analyse(const std::string& directory, const SymbolPaths& paths) {
    const Capture capture(directory);
    const Summary summary = capture.index().summary().value_or(Summary{});

    Processes processes;
    KernelSymbols kernel;
    capture.replay({&processes, &kernel}, Depth::processes);
    processes.settle();
    Symbolizer symbolizer(processes, kernel, paths,
                          {.uname = summary.uname,
                           .kernel_build_id = kernel.build_id(),
                           .capture_directory = capture.directory(),
                           .page_size = summary.page_size});

    SessionTally session;
    EventTally events(capture);
    ProfileTally profile(capture.index(), processes, symbolizer);
    CounterTally counters(capture);
    SpanTally spans;
    Report report{.uname = summary.uname};
    add_outcome(capture.replay({&session, &events, &profile, &counters, &spans}, Depth::everything), report);

    session.finish(report);
    events.finish(report);
    profile.finish(report);
    counters.finish(session, processes, report);
    spans.finish(session, report);
    for (std::string& warning : symbolizer.warnings()) {
        report.warnings.push_back(std::move(warning));
    }
    return report;
}

} // namespace gharial::tools
