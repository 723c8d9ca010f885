#pragma once

#include "tools/report/tally_context.hpp"
#include "tools/report/wait_pairer.hpp"

namespace gharial::tools {

/// How long threads were off the CPU, where they stopped, and why.
class OffCpuTally final : public Sink {
public:
    OffCpuTally(const TallyContext& context, StackResolver& resolver, const Symbolizer& symbolizer);

    void on_sample(const Sample& sample) override;
    void on_switch(const SwitchRecord& change) override;
    void on_exit(Task task, Time time, std::int32_t cpu) override;

    /// After the report's duration is known.
    void finish(Report& report);

    /// By index into Processes::threads(); it may be shorter.
    const std::vector<WaitTimes>& by_thread() const { return threads_; }

private:
    struct StackTimes {
        const std::vector<FunctionId>* frames = nullptr;
        WaitReason blocked_for = WaitReason::other;
        WaitTimes times;
    };
    /// A stack, as the report knows it and as the observer does.
    using Site = std::pair<std::uint32_t, StackId>;
    /// Where sched_switch keeps what a capture without switch records needs from it.
    struct SwitchFields {
        const TraceField* state;
        const TraceField* next;
    };

    void add(WaitPairer::Change::Kind kind, Task task, Time time, std::int32_t cpu,
             std::uint32_t site = WaitPairer::no_stack);
    void add_traced_switch(const Sample& sample, SwitchFields fields);
    std::uint32_t site_of(const CallStack& stack);
    std::uint32_t number_of(const std::vector<FunctionId>& frames);
    void count(const WaitPairer::Wait& wait);
    FunctionId waiter_in(const std::vector<FunctionId>& frames) const;
    void finish_functions(OffCpuFigures& figures) const;
    void finish_stacks(OffCpuFigures& figures) const;

    const TallyContext& context_;
    StackResolver& resolver_;
    const Symbolizer& symbolizer_;
    const PerfEvent* stack_event_ = nullptr;
    std::optional<SwitchFields> traced_;
    bool wanted_ = false;

    WaitPairer pairer_;
    std::map<std::vector<FunctionId>, std::uint32_t> stack_numbers_;
    std::vector<StackTimes> stacks_;
    std::map<Site, std::uint32_t> site_numbers_;
    std::vector<Site> sites_; ///< the pairer's stacks are indexes into this
    std::vector<WaitTimes> threads_;
    WaitTimes times_;
};

} // namespace gharial::tools
