#include "core/base/format.hpp"
#include "tools/report/quantity.hpp"
#include "tools/report/text_sections.hpp"

namespace gharial::tools {
namespace {

void add_hits(const Report& report, TextPage& page) {
    std::multimap<std::uint64_t, std::string, std::greater<>> by_hits;
    for (const auto& [name, hits] : report.events) {
        by_hits.emplace(hits, name);
    }
    TextTable table({{"Hits", number_column}, {"Event", text_column}});
    const std::size_t rows = page.shown(by_hits.size());
    std::for_each_n(by_hits.begin(), rows, [&](const auto& event) {
        table.add({std::to_string(event.first), event.second});
    });
    page.add_table("Events", table, rows, by_hits.size());
}

/// Total, mean and longest, then the columns that `cells_of` fills.
template <typename Figures, typename Cells>
void add_durations(TextPage& page, std::string_view heading, const std::vector<Figures>& list,
                   Series Figures::*durations, std::vector<TextTable::Column> columns, Cells cells_of) {
    columns.insert(columns.begin(), {{"Total", number_column}, {"Mean", number_column}, {"Max", number_column}});
    TextTable table(columns);
    const std::size_t rows = page.shown(list.size());
    for (const Figures& figures : std::span(list).first(rows)) {
        const Series& series = figures.*durations;
        const auto text = [&](double time) { return series.values != 0 ? duration_text(time) : ""; };
        std::vector<std::string> cells = cells_of(figures);
        cells.insert(cells.begin(), {text(as_real(series.sum)), text(series.mean()), text(as_real(series.max))});
        table.add(cells);
    }
    page.add_table(heading, table, rows, list.size());
}

void add_run_queue(const Report& report, TextPage& page) {
    add_durations(page, "Run-queue latency", report.trace.run_queue, &RunQueueFigures::waits,
                  {{"Waits", number_column}, {"TID", number_column}, {"Name", text_column}},
                  [](const RunQueueFigures& thread) -> std::vector<std::string> {
                      return {std::to_string(thread.waits.values), std::to_string(thread.task.tid), thread.name};
                  });
}

void add_interrupts(const Report& report, TextPage& page) {
    add_durations(page, "Interrupts", report.trace.interrupts, &InterruptFigures::durations,
                  {{"Count", number_column}, {"Source", text_column}, {"Name", text_column}},
                  [](const InterruptFigures& interrupt) -> std::vector<std::string> {
                      const std::string number = interrupt.number ? core::formatted(" {}", *interrupt.number) : "";
                      return {std::to_string(interrupt.durations.values),
                              (interrupt.is_soft ? "softirq" : "irq") + number, interrupt.name};
                  });
}

void add_syscalls(const Report& report, TextPage& page) {
    add_durations(page, "System calls", report.trace.syscalls, &SyscallFigures::durations,
                  {{"Calls", number_column}, {"Errors", number_column}, {"Name", text_column}},
                  [](const SyscallFigures& syscall) -> std::vector<std::string> {
                      return {std::to_string(syscall.calls), syscall.errors != 0 ? std::to_string(syscall.errors) : "",
                              syscall.name};
                  });
}

} // namespace

void add_kernel_events_text(const Report& report, TextPage& page) {
    add_hits(report, page);
    add_run_queue(report, page);
    add_interrupts(report, page);
    add_syscalls(report, page);
}

} // namespace gharial::tools
