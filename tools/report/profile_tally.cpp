#include "tools/report/profile_tally.hpp"

#include <tuple>
#include <utility>

namespace gharial::tools {

ProfileTally::ProfileTally(const CaptureIndex& index, std::set<std::int32_t> samplers, Processes& processes,
                           StackResolver& resolver, Symbolizer& symbolizer, bool with_lines)
    : processes_(processes), resolver_(resolver), symbolizer_(symbolizer), with_lines_(with_lines),
      samplers_(std::move(samplers)), switch_event_(index.switch_event()) {}

ProfileTally::ThreadCounts& ProfileTally::counts_of(Task task, Time time) {
    const std::size_t thread = processes_.thread_at(task, time);
    threads_.resize(std::max(threads_.size(), thread + 1));
    return threads_[thread];
}

void ProfileTally::on_sample(const Sample& sample) {
    if (sample.event == switch_event_) {
        ++counts_of(sample.task, sample.time).switch_samples;
    }
    if (!samplers_.contains(sample.event->key)) {
        return;
    }
    ++samples_;
    ++counts_of(sample.task, sample.time).samples;

    const CallStack& stack = resolver_.resolve(sample);
    count_functions(stack.frames);
    if (const SourceLine* line = with_lines_ ? symbolizer_.line_at(stack.innermost) : nullptr) {
        ++lines_[line];
    }
    switch (stack.end) {
    case StackEnd::whole: break;
    case StackEnd::depth_limit: ++short_stacks_.depth_limit; break;
    case StackEnd::stack_copy: ++short_stacks_.stack_copy; break;
    case StackEnd::no_rule: ++short_stacks_.no_rule; break;
    }
}

void ProfileTally::count_functions(const std::vector<FunctionId>& frames) {
    const std::vector<Function>& known = symbolizer_.functions();
    functions_.resize(known.size());
    // A symbol keeps the samples of the code that was inlined in it, as in perf.
    const auto symbol = std::find_if(frames.begin(), frames.end(), [&](FunctionId id) { return !known[id].inlined; });
    ++functions_[*symbol].self;
    if (symbol != frames.begin()) {
        ++functions_[frames.front()].self;
    }
    for (const FunctionId function : frames) {
        FunctionCounts& counts = functions_[function];
        counts.total += std::exchange(counts.last_sample, samples_) != samples_ ? 1 : 0;
    }
}

void ProfileTally::on_switch(const SwitchRecord& change) {
    has_switch_records_ = true;
    if (change.is_out) {
        ++counts_of(change.task, change.time).switch_records;
    }
}

void ProfileTally::finish(const std::vector<WaitTimes>& off_cpu, Report& report) const {
    report.samples = samples_;
    report.short_stacks = short_stacks_;
    finish_functions(report);
    finish_lines(report);
    finish_threads(off_cpu, report);
}

void ProfileTally::finish_functions(Report& report) const {
    for (std::size_t id = 0; id < functions_.size(); ++id) {
        if (const Function& function = symbolizer_.functions()[id]; functions_[id].total != 0) {
            (function.inlined ? report.inlined : report.functions)
                .push_back({function.name, function.binary, functions_[id].self, functions_[id].total});
        }
    }
    for (std::vector<FunctionFigures>* list : {&report.functions, &report.inlined}) {
        std::sort(list->begin(), list->end(), [](const FunctionFigures& a, const FunctionFigures& b) {
            return std::tie(b.self, b.total, a.name, a.binary) < std::tie(a.self, a.total, b.name, b.binary);
        });
    }
}

void ProfileTally::finish_lines(Report& report) const {
    for (const auto& [line, count] : lines_) {
        report.lines.push_back({line->file, line->number, symbolizer_.functions()[line->function].name, count});
    }
    std::sort(report.lines.begin(), report.lines.end(), [](const LineFigures& a, const LineFigures& b) {
        return std::tie(b.self, a.file, a.line, a.function) < std::tie(a.self, b.file, b.line, b.function);
    });
}

void ProfileTally::finish_threads(const std::vector<WaitTimes>& off_cpu, Report& report) const {
    for (std::size_t i = 0; i < threads_.size(); ++i) {
        const Thread& thread = processes_.threads()[i];
        ThreadFigures figures{.task = thread.task,
                              .name = thread.name.empty() ? processes_.task_name(thread.task.tid) : thread.name,
                              .samples = threads_[i].samples,
                              .context_switches =
                                  has_switch_records_ ? threads_[i].switch_records : threads_[i].switch_samples,
                              .off_cpu = i < off_cpu.size() ? off_cpu[i] : WaitTimes{}};
        if (figures.name.empty()) {
            figures.name = thread.task.tid == 0 ? "[idle]" : "[unknown]";
        }
        if (figures.samples != 0 || figures.context_switches != 0) {
            report.threads.push_back(std::move(figures));
        }
    }
    std::sort(report.threads.begin(), report.threads.end(), [](const ThreadFigures& a, const ThreadFigures& b) {
        return std::tie(b.samples, b.context_switches, a.task.tid, a.name) <
               std::tie(a.samples, a.context_switches, b.task.tid, b.name);
    });
}

} // namespace gharial::tools
