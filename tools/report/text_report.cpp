#include "tools/report/text_report.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "tools/report/quantity.hpp"
#include "tools/report/text_table.hpp"

namespace gharial::tools {
namespace {

using core::formatted;
constexpr TextTable::Kind number_column = TextTable::Kind::number;
constexpr TextTable::Kind text_column = TextTable::Kind::text;

std::string loss_text(std::uint64_t lost, const LossCounts& by_cause) {
    std::vector<std::string> causes;
    for (const auto& [cause, count] : by_cause) {
        causes.push_back(formatted("{} {}", cause, count));
    }
    return lost == 0 ? "0 lost" : formatted("{} lost ({})", lost, core::join(causes, ", "));
}

/// "io", or "io, preempted" with the longest first. Reasons with less than a tenth of the time are left out.
std::string reasons_text(const WaitTimes& times) {
    std::multimap<std::uint64_t, std::string_view, std::greater<>> by_time;
    for (std::size_t reason = 0; reason < wait_reason_names.size(); ++reason) {
        by_time.emplace(times.by_reason[reason], wait_reason_names[reason]);
    }
    std::vector<std::string> names;
    for (const auto& [time, name] : by_time) {
        if (time != 0 && time >= times.total() / 10) {
            names.emplace_back(name);
        }
    }
    return core::join(names, ", ");
}

/// The program's frames; a kernel thread has only the kernel's.
std::string stack_text(const WaitingStack& stack) {
    const bool kernel_only = stack.frames.back().in_kernel;
    std::vector<std::string> names;
    for (const WaitingStack::Frame& frame : stack.frames) {
        if (frame.in_kernel == kernel_only) {
            names.push_back(frame.inlined ? frame.name + " (inlined)" : frame.name);
        }
    }
    return core::join(names, " < ");
}

class TextReport {
public:
    TextReport(const Report& report, const TextLayout& layout) : report_(report), layout_(layout) {
        add_overview();
        add_functions("Functions", report.functions);
        add_short_stacks();
        add_functions("Inlined functions, also counted above", report.inlined);
        add_lines();
        add_threads();
        if (report.off_cpu) {
            add_waiting_threads(*report.off_cpu);
            add_waiting_stacks(*report.off_cpu);
        }
        add_events();
        add_run_queue();
        add_interrupts();
        add_syscalls();
        add_counters();
        add_charts();
        add_spans();
        add_providers();
        add_messages();
    }

    const std::string& text() const { return text_; }

private:
    std::size_t shown(std::size_t rows) const { return layout_.top == 0 ? rows : std::min(rows, layout_.top); }

    std::string share(std::uint64_t samples) const {
        const auto all = static_cast<double>(std::max<std::uint64_t>(report_.samples, 1));
        return formatted("{:.1f}%", 100 * static_cast<double>(samples) / all);
    }

    void add_table(std::string_view heading, const TextTable& table, std::size_t rows, std::size_t all_rows) {
        if (rows != 0) {
            text_ += rows < all_rows ? formatted("\n{} (top {} of {})\n", heading, rows, all_rows)
                                     : formatted("\n{}\n", heading);
            text_ += table.render(layout_.width);
        }
    }

    void add_paragraphs(std::string_view heading, const std::vector<std::string>& paragraphs) {
        if (!paragraphs.empty()) {
            text_ += formatted("{}{}\n", text_.empty() ? "" : "\n", heading);
        }
        for (const std::string& paragraph : paragraphs) {
            text_ += wrapped(paragraph, layout_.width);
        }
    }

    void add_overview() {
        std::vector<std::string> lines{formatted(
            "{} samples in {}, {}{}", report_.samples, duration_text(static_cast<double>(report_.duration)),
            loss_text(report_.lost, report_.lost_by_cause), report_.damage ? "; incomplete, see the warnings" : "")};
        if (const auto& events = report_.sampled_events; !events.empty() && events.front() != "software:cpu-clock") {
            lines.push_back("sampled on: " + core::join(events, ", "));
        }
        if (!report_.command.empty()) {
            lines.push_back("command: " + core::join(report_.command, " "));
        }
        if (!report_.uname.empty()) {
            lines.push_back("machine: " + report_.uname);
        }
        if (report_.aux.bytes != 0 || report_.aux.records != 0) {
            lines.push_back(formatted("aux data, not decoded: {} in {} records, {} truncated",
                                      core::byte_size_text(report_.aux.bytes), report_.aux.records,
                                      report_.aux.truncated));
        }
        if (!report_.trace.overruns.empty()) {
            std::vector<std::string> cpus;
            cpus.reserve(report_.trace.overruns.size());
            for (const auto& [cpu, count] : report_.trace.overruns) {
                cpus.push_back(formatted("{} on CPU {}", count, cpu));
            }
            lines.push_back("kernel events overrun: " + core::join(cpus, ", "));
        }
        if (report_.dump) {
            lines.push_back(formatted("dumped at {}: {}", duration_text(static_cast<double>(report_.dump->time)),
                                      report_.dump->cause));
        }
        if (report_.end) {
            lines.push_back("ended: " + report_.end->cause);
        }
        add_paragraphs("Capture", lines);
    }

    void add_functions(std::string_view heading, const std::vector<FunctionFigures>& functions) {
        TextTable table({{"Self", number_column},
                         {"Total", number_column},
                         {"Samples", number_column},
                         {"Function", text_column},
                         {"Binary", text_column}});
        const std::size_t rows = shown(functions.size());
        for (const FunctionFigures& function : std::span(functions).first(rows)) {
            table.add({share(function.self), share(function.total), std::to_string(function.self), function.name,
                       function.binary.substr(function.binary.rfind('/') + 1)});
        }
        add_table(heading, table, rows, functions.size());
    }

    void add_short_stacks() {
        const auto add = [&](std::uint64_t count, std::string_view what) {
            if (count != 0) {
                text_ += wrapped(formatted("{} stacks ({}) {}", count, share(count), what), layout_.width);
            }
        };
        add(report_.short_stacks.depth_limit,
            "are cut at the depth limit, so totals are low; raise the sysctl kernel.perf_event_max_stack");
        add(report_.short_stacks.stack_copy, "are cut at the end of the copied stack, so totals are low; record with a "
                                             "larger --set cpu_pmu.stack_bytes=N");
        add(report_.short_stacks.no_rule,
            "end in code with no unwind tables here; try --sysroot or --debug-dir, or build with -g");
    }

    void add_lines() {
        TextTable table(
            {{"Self", number_column}, {"Samples", number_column}, {"Line", text_column}, {"Function", text_column}});
        const std::size_t rows = shown(report_.lines.size());
        for (const LineFigures& line : std::span(report_.lines).first(rows)) {
            table.add(
                {share(line.self), std::to_string(line.self), formatted("{}:{}", line.file, line.line), line.function});
        }
        add_table("Lines", table, rows, report_.lines.size());
        if (layout_.lines && rows == 0) {
            add_paragraphs("Lines", {"none: no sampled code has debug information; build with -g, or try --debug-dir"});
        }
    }

    static std::vector<std::string> wait_cells(const WaitTimes& times) {
        std::vector<std::string> cells{duration_text(static_cast<double>(times.total()))};
        for (const std::uint64_t time : times.by_reason) {
            cells.push_back(time != 0 ? duration_text(static_cast<double>(time)) : "");
        }
        return cells;
    }

    void add_waiting_threads(const OffCpuFigures& off_cpu) {
        std::multimap<std::uint64_t, const ThreadFigures*, std::greater<>> by_time;
        for (const ThreadFigures& thread : report_.threads) {
            if (thread.off_cpu.total() != 0) {
                by_time.emplace(thread.off_cpu.total(), &thread);
            }
        }
        TextTable table({{"Total", number_column},
                         {"Preempted", number_column},
                         {"I/O", number_column},
                         {"Lock", number_column},
                         {"Sleep", number_column},
                         {"Other", number_column},
                         {"TID", number_column},
                         {"Name", text_column}});
        const auto add_row = [&](const WaitTimes& times, const std::string& tid, const std::string& name) {
            std::vector<std::string> cells = wait_cells(times);
            cells.insert(cells.end(), {tid, name});
            table.add(cells);
        };
        add_row(off_cpu.times, "", "all threads");
        const std::size_t rows = shown(by_time.size());
        std::for_each_n(by_time.begin(), rows, [&](const auto& entry) {
            add_row(entry.second->off_cpu, std::to_string(entry.second->task.tid), entry.second->name);
        });
        add_table("Off-CPU time", table, rows, by_time.size());
    }

    void add_waiting_stacks(const OffCpuFigures& off_cpu) {
        // Stacks that differ only inside the kernel share a row.
        std::map<std::string, WaitTimes> by_text;
        for (const WaitingStack& stack : off_cpu.stacks) {
            by_text[stack_text(stack)].add(stack.times);
        }
        std::multimap<std::uint64_t, std::vector<std::string>, std::greater<>> by_time;
        for (const auto& [text, times] : by_text) {
            by_time.insert(
                {times.total(), {duration_text(static_cast<double>(times.total())), reasons_text(times), text}});
        }
        TextTable table(
            {{"Total", number_column}, {"Why", number_column}, {"Stack, innermost first", TextTable::Kind::list}});
        const std::size_t rows = shown(by_time.size());
        std::for_each_n(by_time.begin(), rows, [&](const auto& entry) { table.add(entry.second); });
        add_table("Off-CPU stacks", table, rows, by_time.size());
    }

    void add_threads() {
        TextTable table({{"Share", number_column},
                         {"Samples", number_column},
                         {"Switches", number_column},
                         {"PID", number_column},
                         {"TID", number_column},
                         {"Name", text_column}});
        const std::size_t rows = shown(report_.threads.size());
        for (const ThreadFigures& thread : std::span(report_.threads).first(rows)) {
            table.add({share(thread.samples), std::to_string(thread.samples), std::to_string(thread.context_switches),
                       std::to_string(thread.task.pid), std::to_string(thread.task.tid), thread.name});
        }
        add_table("Threads", table, rows, report_.threads.size());
    }

    void add_events() {
        std::multimap<std::uint64_t, std::string, std::greater<>> by_hits;
        for (const auto& [name, hits] : report_.events) {
            by_hits.emplace(hits, name);
        }
        TextTable table({{"Hits", number_column}, {"Event", text_column}});
        const std::size_t rows = shown(by_hits.size());
        std::for_each_n(by_hits.begin(), rows, [&](const auto& event) {
            table.add({std::to_string(event.first), event.second});
        });
        add_table("Events", table, rows, by_hits.size());
    }

    /// Total, mean and longest, then the columns that `cells_of` fills.
    template <typename Figures, typename Cells>
    void add_durations(std::string_view heading, const std::vector<Figures>& list, Series Figures::*durations,
                       std::vector<TextTable::Column> columns, Cells cells_of) {
        columns.insert(columns.begin(), {{"Total", number_column}, {"Mean", number_column}, {"Max", number_column}});
        TextTable table(columns);
        const std::size_t rows = shown(list.size());
        for (const Figures& figures : std::span(list).first(rows)) {
            const Series& series = figures.*durations;
            const auto text = [&](double time) { return series.values != 0 ? duration_text(time) : ""; };
            std::vector<std::string> cells = cells_of(figures);
            cells.insert(cells.begin(), {text(as_real(series.sum)), text(series.mean()), text(as_real(series.max))});
            table.add(cells);
        }
        add_table(heading, table, rows, list.size());
    }

    void add_run_queue() {
        add_durations("Run-queue latency", report_.trace.run_queue, &RunQueueFigures::waits,
                      {{"Waits", number_column}, {"TID", number_column}, {"Name", text_column}},
                      [](const RunQueueFigures& thread) -> std::vector<std::string> {
                          return {std::to_string(thread.waits.values), std::to_string(thread.task.tid), thread.name};
                      });
    }

    void add_interrupts() {
        add_durations("Interrupts", report_.trace.interrupts, &InterruptFigures::durations,
                      {{"Count", number_column}, {"Source", text_column}, {"Name", text_column}},
                      [](const InterruptFigures& interrupt) -> std::vector<std::string> {
                          const std::string number = interrupt.number ? formatted(" {}", *interrupt.number) : "";
                          return {std::to_string(interrupt.durations.values),
                                  (interrupt.is_soft ? "softirq" : "irq") + number, interrupt.name};
                      });
    }

    void add_syscalls() {
        add_durations("System calls", report_.trace.syscalls, &SyscallFigures::durations,
                      {{"Calls", number_column}, {"Errors", number_column}, {"Name", text_column}},
                      [](const SyscallFigures& syscall) -> std::vector<std::string> {
                          return {std::to_string(syscall.calls),
                                  syscall.errors != 0 ? std::to_string(syscall.errors) : "", syscall.name};
                      });
    }

    static std::vector<std::string> counter_row(std::string name, const CounterLabel& label, const Series& series) {
        if (series.values == 0) {
            return {std::move(name), "", "", "", "", "0"};
        }
        const auto text = [&](double value) { return quantity_text(value * label.multiplier, label.units); };
        // Levels and ratios have no meaningful sum.
        const bool adds_up = (label.value_class == "delta" || label.value_class == "incident") && label.formula.empty();
        const bool flips = label.multiplier < 0;
        return {std::move(name),
                adds_up ? text(as_real(series.sum)) : "",
                text(series.overall.value_or(series.mean())),
                text(as_real(flips ? series.max : series.min)),
                text(as_real(flips ? series.min : series.max)),
                std::to_string(series.values)};
    }

    void add_counters() {
        TextTable table({{"Counter", TextTable::Kind::name},
                         {"Total", number_column},
                         {"Mean", number_column},
                         {"Min", number_column},
                         {"Max", number_column},
                         {"Values", number_column},
                         {"Gaps", number_column}});
        std::size_t rows = 0;
        std::vector<std::string> silent;
        bool any_scaled = false;
        for (const CounterFigures& counter : report_.counters) {
            if (counter.series.values == 0 && counter.gaps == 0) {
                silent.push_back(counter.label.name);
                continue;
            }
            const bool scaled = counter.multiplexed || counter.estimated;
            any_scaled = any_scaled || scaled;
            auto cells = counter_row(counter.label.name + (scaled ? " *" : ""), counter.label, counter.series);
            cells.push_back(counter.gaps != 0 ? std::to_string(counter.gaps) : "");
            table.add(cells);
            add_instances(counter, table);
            ++rows;
        }
        add_table("Counters", table, rows, rows);
        if (any_scaled) {
            text_ += wrapped("* multiplexed or estimated: counted for only part of the time", layout_.width);
        }
        if (!silent.empty()) {
            add_paragraphs("Counters with no values", {core::join(silent, ", ")});
        }
    }

    void add_charts() {
        constexpr std::size_t chart_width = 40;
        TextTable table(
            {{"Counter", TextTable::Kind::name}, {"Start to end, lowest to highest", TextTable::Kind::list}});
        std::size_t charts = 0;
        for (const CounterFigures& counter : report_.counters) {
            const std::string chart = bar_chart(counter.trend.parts(report_.duration, chart_width));
            charts += chart.empty() ? 0 : 1;
            if (!chart.empty() && shown(charts) == charts) {
                table.add({counter.label.name, chart});
            }
        }
        add_table("Counters that changed", table, shown(charts), charts);
    }

    // A row for every core of a server would bury the counters.
    void add_instances(const CounterFigures& counter, TextTable& table) const {
        constexpr std::size_t most_listed = 8;
        const std::size_t count = counter.instances.size();
        if (count > 1 && (count <= most_listed || layout_.top == 0)) {
            for (const auto& [number, instance] : counter.instances) {
                table.add(counter_row("  " + instance.name, counter.label, instance.series));
            }
        }
    }

    void add_spans() {
        std::multimap<double, const SpanFigures*, std::greater<>> by_time;
        for (const SpanFigures& span : report_.spans) {
            by_time.emplace(as_real(span.durations.sum), &span);
        }
        std::vector<TextTable::Column> columns{{"Queue", text_column},   {"Span", text_column},
                                               {"Count", number_column}, {"Total", number_column},
                                               {"Min", number_column},   {"Max", number_column}};
        const std::size_t rows = shown(by_time.size());
        if (std::any_of(by_time.begin(), std::next(by_time.begin(), static_cast<std::ptrdiff_t>(rows)),
                        [](const auto& entry) { return entry.second->waits.values + entry.second->unfinished != 0; })) {
            columns.insert(columns.end(), {{"Mean wait", number_column}, {"Unfinished", number_column}});
        }
        TextTable table(columns);
        std::for_each_n(by_time.begin(), rows, [&](const auto& entry) {
            const SpanFigures& span = *entry.second;
            std::vector<std::string> cells{span.queue,
                                           span.name,
                                           std::to_string(span.durations.values),
                                           duration_text(entry.first),
                                           duration_text(as_real(span.durations.min)),
                                           duration_text(as_real(span.durations.max)),
                                           span.waits.values != 0 ? duration_text(span.waits.mean()) : "",
                                           span.unfinished != 0 ? std::to_string(span.unfinished) : ""};
            cells.resize(columns.size());
            table.add(cells);
        });
        add_table("Spans", table, rows, by_time.size());
    }

    void add_providers() {
        std::vector<std::string> lines;
        for (const ProviderFigures& provider : report_.providers) {
            std::string line = formatted("{}: {}", provider.name, apc::name_of(provider.state));
            if (provider.state == apc::ProviderState::ok || provider.lost != 0) {
                line += ", " + loss_text(provider.lost, provider.lost_by_cause);
            }
            if (provider.powered_off_ns != 0) {
                line += ", powered off for " + duration_text(static_cast<double>(provider.powered_off_ns));
            }
            lines.push_back(provider.reason.empty() ? line : line + ": " + provider.reason);
            for (const Outage& outage : provider.outages) {
                const std::string time = duration_text(static_cast<double>(outage.time));
                const std::string length = duration_text(static_cast<double>(outage.duration));
                lines.push_back(outage.restarted
                                    ? formatted("{}: down at {} for {}: {}", provider.name, time, length, outage.cause)
                                    : formatted("{}: down from {} on: {}", provider.name, time, outage.cause));
            }
        }
        add_paragraphs("Providers", lines);
    }

    void add_messages() {
        std::vector<std::string> refused;
        refused.reserve(report_.refused.size());
        for (const auto& [counter, reason] : report_.refused) {
            refused.push_back(formatted("{}: {}", counter, reason));
        }
        add_paragraphs("Refused counters", refused);
        std::vector<std::string> notes;
        notes.reserve(report_.notes.size());
        for (const Note& note : report_.notes) {
            notes.push_back(note.provider.empty() ? note.text : note.provider + ": " + note.text);
        }
        add_paragraphs("Notes from the recording", notes);
        add_paragraphs("Warnings", report_.warnings);
    }

    const Report& report_;
    TextLayout layout_;
    std::string text_;
};

} // namespace

std::string text_report(const Report& report, const TextLayout& layout) {
    return TextReport(report, layout).text();
}

} // namespace gharial::tools
