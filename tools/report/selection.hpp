#pragma once

#include "tools/report/report.hpp"
#include "tools/report/task_choice.hpp"

namespace gharial::tools {

/// The filters, applied to one capture. What belongs to no CPU passes --cpu, and what belongs to no task passes
/// --process and --thread.
class Selection {
public:
    /// With any filter, it takes a pass over the capture. Throws an Error, with near choices, if one matches nothing.
    Selection(const Capture& capture, Filters filters);

    const TimeSet& times() const { return times_; }
    /// The first chosen moment, but not before 0.
    Time start() const { return std::max<Time>(times_.stretches().front().from, 0); }

    bool has_cpu(std::int32_t cpu) const { return filters_.cpus.empty() || filters_.cpus.contains(cpu); }
    bool has_task(Task task, Time time) const { return !tasks_ || tasks_->has(task, time); }
    /// Of something that a thread did on a CPU.
    bool has(Time time, std::int32_t cpu, Task task) const {
        return keeps_all_ || (times_.contains(time) && has_cpu(cpu) && has_task(task, time));
    }
    bool has_value(const ValuePlace& place, const CounterLabel& label) const;
    /// Of a provider's, in which an id below 1 is none.
    bool has_span(const SpanRecord& span) const;

    /// After all other figures.
    void finish(Report& report) const;

private:
    void choose_times(const Survey& found);
    void check_cpus(const Survey& found) const;

    Filters filters_;
    bool keeps_all_;
    TimeSet times_; ///< never empty
    std::unique_ptr<TaskChoice> tasks_;
};

} // namespace gharial::tools
