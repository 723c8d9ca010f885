#include "tools/report/profile_tally.hpp"

#include "tools/symbols/call_stack.hpp"

#include <linux/perf_event.h>

#include <tuple>

namespace gharial::tools {

ProfileTally::ProfileTally(const CaptureIndex& index, Processes& processes, Symbolizer& symbolizer)
    : processes_(processes), symbolizer_(symbolizer), samplers_(index.samplers()) {
    // Without switch records, an event that fires at each switch serves. Two such events would count each one twice.
    for (const auto& [key, event] : index.events()) {
        const bool fires_at_switch =
            event.type == PERF_TYPE_TRACEPOINT
                ? index.tracepoint_name(event.config) == "sched_switch"
                : event.type == PERF_TYPE_SOFTWARE && event.config == PERF_COUNT_SW_CONTEXT_SWITCHES;
        if (fires_at_switch && event.period == 1) {
            switch_event_ = &event;
        }
    }
}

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

    resolve_stack(sample, processes_.memory_at(sample.task.pid, sample.time), symbolizer_, stack_);
    functions_.resize(symbolizer_.functions().size());
    ++functions_[stack_.front()].self;
    for (const FunctionId function : stack_) {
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

void ProfileTally::finish(Report& report) const {
    report.samples = samples_;
    finish_functions(report);
    finish_threads(report);
}

void ProfileTally::finish_functions(Report& report) const {
    for (std::size_t id = 0; id < functions_.size(); ++id) {
        const Function& function = symbolizer_.functions()[id];
        report.functions.push_back({function.name, function.binary, functions_[id].self, functions_[id].total});
    }
    std::sort(report.functions.begin(), report.functions.end(), [](const FunctionFigures& a, const FunctionFigures& b) {
        return std::tie(b.self, b.total, a.name, a.binary) < std::tie(a.self, a.total, b.name, b.binary);
    });
}

void ProfileTally::finish_threads(Report& report) const {
    for (std::size_t i = 0; i < threads_.size(); ++i) {
        const Thread& thread = processes_.threads()[i];
        ThreadFigures figures{.task = thread.task,
                              .name = thread.name.empty() ? processes_.task_name(thread.task.tid) : thread.name,
                              .samples = threads_[i].samples,
                              .context_switches =
                                  has_switch_records_ ? threads_[i].switch_records : threads_[i].switch_samples};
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
