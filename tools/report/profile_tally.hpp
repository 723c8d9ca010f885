#pragma once

#include "tools/report/tally_context.hpp"

namespace gharial::tools {

/// Where the samples fell, by function, by line and by thread.
class ProfileTally final : public Sink {
public:
    ProfileTally(const TallyContext& context, std::set<std::int32_t> samplers, StackResolver& resolver,
                 Symbolizer& symbolizer, bool with_lines);

    void on_sample(const Sample& sample) override;
    void on_switch(const SwitchRecord& change) override;

    /// `off_cpu` is by index into Processes::threads().
    void finish(const std::vector<WaitTimes>& off_cpu, Report& report) const;

private:
    struct FunctionCounts {
        std::uint64_t self = 0;
        std::uint64_t total = 0;
        std::uint64_t last_sample = 0; ///< so that recursion counts once
    };
    struct ThreadCounts {
        std::uint64_t samples = 0;
        std::uint64_t switch_records = 0;
        std::uint64_t switch_samples = 0;
    };

    ThreadCounts& counts_of(std::size_t thread);
    void count_sample(const Sample& sample, std::size_t thread);
    void count_functions(const std::vector<FunctionId>& frames);
    void finish_functions(Report& report) const;
    void finish_lines(Report& report) const;
    void finish_threads(const std::vector<WaitTimes>& off_cpu, Report& report) const;

    const TallyContext& context_;
    Processes& processes_;
    StackResolver& resolver_;
    Symbolizer& symbolizer_;
    bool with_lines_;
    std::set<std::int32_t> samplers_;
    const PerfEvent* switch_event_; ///< serves where there are no switch records

    std::uint64_t samples_ = 0;
    bool has_switch_records_ = false;
    std::vector<FunctionCounts> functions_;
    std::vector<ThreadCounts> threads_;
    std::unordered_map<const SourceLine*, std::uint64_t> lines_;
    ShortStacks short_stacks_;
};

} // namespace gharial::tools
