#pragma once

#include "tools/capture/capture_index.hpp"
#include "tools/report/report.hpp"
#include "tools/symbols/symbolizer.hpp"

namespace gharial::tools {

/// Where the samples fell, by function and by thread.
class ProfileTally final : public Sink {
public:
    ProfileTally(const CaptureIndex& index, Processes& processes, Symbolizer& symbolizer);

    void on_sample(const Sample& sample) override;
    void on_switch(const SwitchRecord& change) override;

    void finish(Report& report) const;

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

    ThreadCounts& counts_of(Task task, Time time);
    void finish_functions(Report& report) const;
    void finish_threads(Report& report) const;

    Processes& processes_;
    Symbolizer& symbolizer_;
    std::set<std::int32_t> samplers_;
    const PerfEvent* switch_event_ = nullptr;

    std::uint64_t samples_ = 0;
    bool has_switch_records_ = false;
    std::vector<FunctionCounts> functions_;
    std::vector<ThreadCounts> threads_;
    std::vector<FunctionId> stack_;
};

} // namespace gharial::tools
