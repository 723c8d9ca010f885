#pragma once

// Hardware counters that others hold. The kernel checks a group against an empty PMU, so it opens and then never runs.

#include <gharial/host.hpp>

#include <string>

namespace gharial::cpu {

/// The kernel's detector of hard lockups keeps a cycle counter on every CPU.
bool nmi_watchdog_is_on(const Host& host);

/// The cause and the fix, for events that the PMU had no room for.
std::string explain_held_counters(const Host& host);

} // namespace gharial::cpu
