#pragma once

#include "tools/html/intervals.hpp"

#include <map>

namespace gharial::tools {

/// Guesses what ran on each CPU from its samples, for captures with no context switches.
class SampledRuns {
public:
    explicit SampledRuns(std::size_t limit) : runs_(limit) {}

    void add(Time time, std::uint32_t cpu, std::uint32_t thread);
    Intervals finish();

private:
    struct Run {
        Time start = 0;
        Time end = 0;
        std::uint32_t cpu = 0;
        std::uint32_t thread = 0;
    };

    void find_period();
    void extend(const Run& sample);
    void close(const Run& run);

    Intervals runs_;
    std::vector<Run> first_samples_; ///< held until they have shown the period
    Time period_ = 0;
    std::map<std::uint32_t, Run> open_;
};

} // namespace gharial::tools
