#pragma once

#include "plugins/cpu_pmu/settings.hpp"

#include <linux/perf_event.h>

namespace gharial::cpu {

/// Whether `--call-graph dwarf` knows this architecture's registers.
bool can_copy_user_stacks();

/// Makes each sample carry its address, and what `call_graph` needs for its callers.
void add_stacks(perf_event_attr& attr, CallGraph call_graph, std::uint32_t stack_size, bool with_kernel);

} // namespace gharial::cpu
