#include "core/base/text.hpp"
#include "tools/report/quantity.hpp"
#include "tools/report/text_sections.hpp"

namespace gharial::tools {
namespace {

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

std::vector<std::string> wait_cells(const WaitTimes& times) {
    std::vector<std::string> cells{duration_text(times.total())};
    for (const std::uint64_t time : times.by_reason) {
        cells.push_back(time != 0 ? duration_text(time) : "");
    }
    return cells;
}

void add_waiting_threads(const Report& report, const OffCpuFigures& off_cpu, TextPage& page) {
    std::multimap<std::uint64_t, const ThreadFigures*, std::greater<>> by_time;
    for (const ThreadFigures& thread : report.threads) {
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
    const std::size_t rows = page.shown(by_time.size());
    std::for_each_n(by_time.begin(), rows, [&](const auto& entry) {
        add_row(entry.second->off_cpu, std::to_string(entry.second->task.tid), entry.second->name);
    });
    page.add_table("Off-CPU time", table, rows, by_time.size());
}

void add_waiting_stacks(const OffCpuFigures& off_cpu, TextPage& page) {
    // Stacks that differ only inside the kernel share a row.
    std::map<std::string, WaitTimes> by_text;
    for (const WaitingStack& stack : off_cpu.stacks) {
        by_text[stack_text(stack)].add(stack.times);
    }
    std::multimap<std::uint64_t, std::vector<std::string>, std::greater<>> by_time;
    for (const auto& [text, times] : by_text) {
        by_time.insert({times.total(), {duration_text(times.total()), reasons_text(times), text}});
    }
    TextTable table(
        {{"Total", number_column}, {"Why", number_column}, {"Stack, innermost first", TextTable::Kind::list}});
    const std::size_t rows = page.shown(by_time.size());
    std::for_each_n(by_time.begin(), rows, [&](const auto& entry) { table.add(entry.second); });
    page.add_table("Off-CPU stacks", table, rows, by_time.size());
}

} // namespace

void add_off_cpu_text(const Report& report, TextPage& page) {
    if (report.off_cpu) {
        add_waiting_threads(report, *report.off_cpu, page);
        add_waiting_stacks(*report.off_cpu, page);
    }
}

} // namespace gharial::tools
