#pragma once

#include "tools/report/analyse.hpp"
#include "tools/report/catalog.hpp"

#include <memory>

namespace gharial::tools {

/// A capture's distinct stacks, and the report that counted them.
struct StackProfile {
    struct Entry {
        ThreadId thread = 0;
        StackId stack = no_stack;
        std::uint64_t weight = 0; ///< samples, or nanoseconds off the CPU
    };

    Report report;
    std::shared_ptr<const Catalog> catalog;
    std::vector<Entry> entries;
    bool off_cpu = false;
    double period = 0;     ///< the mean of the samples; 0 if there are none, or any does not say
    bool is_timed = false; ///< a clock took every sample, so the period is in nanoseconds
};

/// Throws an Error if it is not a capture, or lacks the off-CPU time that is asked for.
StackProfile collect_stacks(const std::string& directory, const AnalysisOptions& options, bool off_cpu);

} // namespace gharial::tools
