#include "core/base/format.hpp"
#include "tools/report/text_sections.hpp"

namespace gharial::tools {
namespace {

std::string share_text(const Report& report, std::uint64_t samples) {
    const auto all = static_cast<double>(std::max<std::uint64_t>(report.samples, 1));
    return core::formatted("{:.1f}%", 100 * static_cast<double>(samples) / all);
}

void add_function_table(const Report& report, std::string_view heading, const std::vector<FunctionFigures>& functions,
                        TextPage& page) {
    TextTable table({{"Self", number_column},
                     {"Total", number_column},
                     {"Samples", number_column},
                     {"Function", text_column},
                     {"Binary", text_column}});
    const std::size_t rows = page.shown(functions.size());
    for (const FunctionFigures& function : std::span(functions).first(rows)) {
        table.add({share_text(report, function.self), share_text(report, function.total), std::to_string(function.self),
                   function.name, function.binary.substr(function.binary.rfind('/') + 1)});
    }
    page.add_table(heading, table, rows, functions.size());
}

void add_short_stack_notes(const Report& report, TextPage& page) {
    const auto add = [&](std::uint64_t count, std::string_view what) {
        if (count != 0) {
            page.add_wrapped(core::formatted("{} stacks ({}) {}", count, share_text(report, count), what));
        }
    };
    add(report.short_stacks.depth_limit,
        "are cut at the depth limit, so totals are low; raise the sysctl kernel.perf_event_max_stack");
    add(report.short_stacks.stack_copy, "are cut at the end of the copied stack, so totals are low; record with a "
                                        "larger --set cpu_pmu.stack_bytes=N");
    add(report.short_stacks.no_rule,
        "end in code with no unwind tables here; try --sysroot or --debug-dir, or build with -g");
}

void add_line_table(const Report& report, TextPage& page) {
    TextTable table(
        {{"Self", number_column}, {"Samples", number_column}, {"Line", text_column}, {"Function", text_column}});
    const std::size_t rows = page.shown(report.lines.size());
    for (const LineFigures& line : std::span(report.lines).first(rows)) {
        table.add({share_text(report, line.self), std::to_string(line.self),
                   core::formatted("{}:{}", line.file, line.line), line.function});
    }
    page.add_table("Lines", table, rows, report.lines.size());
    if (page.layout().lines && rows == 0) {
        page.add_paragraphs("Lines",
                            {"none: no sampled code has debug information; build with -g, or try --debug-dir"});
    }
}

void add_thread_table(const Report& report, TextPage& page) {
    TextTable table({{"Share", number_column},
                     {"Samples", number_column},
                     {"Switches", number_column},
                     {"PID", number_column},
                     {"TID", number_column},
                     {"Name", text_column}});
    const std::size_t rows = page.shown(report.threads.size());
    for (const ThreadFigures& thread : std::span(report.threads).first(rows)) {
        table.add({share_text(report, thread.samples), std::to_string(thread.samples),
                   std::to_string(thread.context_switches), std::to_string(thread.task.pid),
                   std::to_string(thread.task.tid), thread.name});
    }
    page.add_table("Threads", table, rows, report.threads.size());
}

} // namespace

void add_profile_text(const Report& report, TextPage& page) {
    add_function_table(report, "Functions", report.functions, page);
    add_short_stack_notes(report, page);
    add_function_table(report, "Inlined functions, also counted above", report.inlined, page);
    add_line_table(report, page);
    add_thread_table(report, page);
}

} // namespace gharial::tools
