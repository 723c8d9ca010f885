#include "tools/html/sampled_runs.hpp"

#include <algorithm>
#include <utility>

namespace gharial::tools {

void SampledRuns::add(Time time, std::uint32_t cpu, std::uint32_t thread) {
    constexpr std::size_t enough_for_a_period = 2000;
    const Run sample{bounded_time(time), bounded_time(time), cpu, thread};
    if (period_ != 0) {
        extend(sample);
        return;
    }
    first_samples_.push_back(sample);
    if (first_samples_.size() == enough_for_a_period) {
        find_period();
    }
}

// Measured, since only a clock's period is a time.
void SampledRuns::find_period() {
    constexpr Time with_no_evidence = 1'000'000;
    std::map<std::uint32_t, Time> latest;
    std::vector<Time> gaps;
    for (const Run& sample : first_samples_) {
        Time& before = latest.try_emplace(sample.cpu, sample.end).first->second;
        if (const Time gap = sample.end - std::exchange(before, sample.end); gap > 0) {
            gaps.push_back(gap);
        }
    }
    std::sort(gaps.begin(), gaps.end());
    period_ = gaps.empty() ? with_no_evidence : gaps[(gaps.size() - 1) / 2];
    for (const Run& sample : std::exchange(first_samples_, {})) {
        extend(sample);
    }
}

void SampledRuns::extend(const Run& sample) {
    Run& run = open_[sample.cpu];
    const bool follows = sample.end >= run.end && sample.end - run.end <= period_ + period_ / 2;
    if (!follows || run.thread != sample.thread || run.start == run.end) {
        close(run);
        run = {follows ? run.end : bounded_time(sample.end - period_), sample.end, sample.cpu, sample.thread};
    }
    run.end = sample.end;
}

void SampledRuns::close(const Run& run) {
    if (const Time length = run.end - run.start; length > 0) {
        runs_.add(run.start, length, length, {.thread = run.thread, .place = run.cpu});
    }
}

Intervals SampledRuns::finish() {
    if (period_ == 0) {
        find_period();
    }
    for (const auto& entry : std::exchange(open_, {})) {
        close(entry.second);
    }
    return std::move(runs_);
}

} // namespace gharial::tools
