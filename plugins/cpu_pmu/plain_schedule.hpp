#pragma once

// The schedule as gatord records it, for a reader that knows no other way.

#include "plugins/cpu_pmu/plan.hpp"

namespace gharial::cpu {

/// Adds an event that samples each context switch: sched_switch for the whole system, else the software event.
/// Returns false where the kernel allows neither, which leaves the schedule to switch records.
bool plan_plain_schedule(const Circumstances& given, CallGraph call_graph, bool with_kernel, Trials& trials,
                         Plan& plan);

} // namespace gharial::cpu
