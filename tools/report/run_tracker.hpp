#pragma once

#include "tools/report/tally_context.hpp"
#include "tools/trace/trace_threads.hpp"

namespace gharial::tools {

/// Tells the observer which thread ran on each CPU.
class RunTracker final : public Sink, public TraceSink {
public:
    explicit RunTracker(const TallyContext& context);

    void on_switch(const SwitchRecord& change) override;
    void on_sample(const Sample& sample) override;
    void on_exit(Task task, Time time, std::int32_t cpu) override;

    /// Before the kernel's events, which serve if there were no switch records.
    void begin_trace(const TraceThreads& threads) { threads_ = has_switch_records_ ? nullptr : &threads; }
    void on_trace_event(const TraceEvent& event) override;
    void on_overrun(const TraceOverrun& overrun) override;

    /// Those that are still on a CPU ran until `end`.
    void finish(Time end);

private:
    struct Run {
        Task task;
        Time since = 0;
        Time last_seen = 0;
        bool exited = false;
    };
    struct Cpu {
        std::optional<Run> run;
        Time free_from = before_start;
    };

    void switch_in(std::int32_t cpu, Task task, Time time);
    void switch_out(std::int32_t cpu, Task task, Time time, RunSlice::End why);
    void end_run(std::int32_t cpu, std::optional<Time> time = {}, RunSlice::End why = RunSlice::End::unknown);

    const TallyContext& context_;
    bool has_switch_records_ = false;
    bool expects_switch_records_ = false;
    const TraceThreads* threads_ = nullptr;
    std::map<std::int32_t, Cpu> cpus_;
};

} // namespace gharial::tools
