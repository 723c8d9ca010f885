#pragma once

// A hardware counter's increase over an interval, for part of which other events may have had the PMU.

#include <gharial/perf/event.hpp>
#include <gharial/values.hpp>

namespace gharial::cpu {

/// The increases of a yardstick event, which is read just before and just after the counters. A task's event on one CPU
/// stays enabled while the task runs on another, so its own times cannot tell multiplexing from migration.
struct Stay {
    perf::Reading inner; ///< from after the last reading to before this one
    perf::Reading outer; ///< from before the last reading to after this one
};

/// Exact, scaled up and flagged as an estimate, or missing if the event never had the PMU. `stay` is null for an event
/// that belongs to no task.
gharial_value scaled_value(std::uint32_t counter, int cpu, const perf::Reading& increase, const Stay* stay);

/// Of the value and the two times. A total that fell gives 0.
perf::Reading increase_between(const perf::Reading& earlier, const perf::Reading& later);

} // namespace gharial::cpu
