#include "tools/report/profile_tally.hpp"

#include <linux/perf_event.h>

#include <tuple>
#include <utility>

namespace gharial::tools {
namespace {

std::uint64_t period_of(const Sample& sample) {
    const PerfEvent& event = *sample.event;
    if ((event.sample_type & PERF_SAMPLE_PERIOD) != 0) {
        return sample.period;
    }
    if (!event.period_is_frequency) {
        return event.period;
    }
    // The kernel turns a clock's frequency into a fixed period.
    return event.is_clock() && event.period != 0 ? 1'000'000'000 / event.period : 0;
}

} // namespace

ProfileTally::ProfileTally(const TallyContext& context, std::set<std::int32_t> samplers, StackResolver& resolver,
                           Symbolizer& symbolizer, bool with_lines)
    : context_(context), processes_(context.processes), resolver_(resolver), symbolizer_(symbolizer),
      with_lines_(with_lines), samplers_(std::move(samplers)), switch_event_(context.capture.index().switch_event()) {}

ProfileTally::ThreadCounts& ProfileTally::counts_of(std::size_t thread) {
    if (thread >= threads_.size()) {
        threads_.resize(thread + 1);
    }
    return threads_[thread];
}

void ProfileTally::on_sample(const Sample& sample) {
    const bool is_profile = samplers_.contains(sample.event->key);
    if (!is_profile && sample.event != switch_event_) {
        return;
    }
    // This comes before the filters, since it makes the thread known.
    const std::size_t thread = processes_.thread_at(sample.task, sample.time);
    if (!context_.selection.has(sample.time, sample.cpu, sample.task)) {
        return;
    }
    if (sample.event == switch_event_) {
        ++counts_of(thread).switch_samples;
    }
    if (is_profile) {
        count_sample(sample, thread);
    }
}

void ProfileTally::count_sample(const Sample& sample, std::size_t thread) {
    ++samples_;
    ++counts_of(thread).samples;

    const CallStack& stack = resolver_.resolve(sample);
    count_functions(stack.frames);
    const Interests& wanted = context_.wanted;
    const SourceLine* line =
        with_lines_ || wanted.sample_lines ? symbolizer_.line_at(stack.addresses.front()) : nullptr;
    if (with_lines_ && line != nullptr) {
        ++lines_[line];
    }
    if (wanted.samples) {
        CatalogBuilder& ids = context_.ids;
        context_.observer.on_sample({sample.time, sample.cpu, ids.thread(thread, sample.time), ids.stack(stack),
                                     period_of(sample), sample.event, wanted.sample_lines ? ids.line(line) : nullptr});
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
        const std::size_t thread = processes_.thread_at(change.task, change.time);
        counts_of(thread).switch_records += context_.selection.has(change.time, change.cpu, change.task) ? 1 : 0;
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
    for (std::size_t i = 0; i < std::max(threads_.size(), off_cpu.size()); ++i) {
        const ThreadCounts counts = i < threads_.size() ? threads_[i] : ThreadCounts{};
        ThreadFigures figures{.task = processes_.threads()[i].task,
                              .name = processes_.thread_name(i),
                              .samples = counts.samples,
                              .context_switches = has_switch_records_ ? counts.switch_records : counts.switch_samples,
                              .off_cpu = i < off_cpu.size() ? off_cpu[i] : WaitTimes{}};
        if (figures.samples != 0 || figures.context_switches != 0 || figures.off_cpu.total() != 0) {
            report.threads.push_back(std::move(figures));
        }
    }
    std::sort(report.threads.begin(), report.threads.end(), [](const ThreadFigures& a, const ThreadFigures& b) {
        return std::tie(b.samples, b.context_switches, a.task.tid, a.name) <
               std::tie(a.samples, a.context_switches, b.task.tid, b.name);
    });
}

} // namespace gharial::tools
