#pragma once

#include "core/events/merge.hpp"

namespace gharial::core {

/// Makes room for `documents`: takes out of `events` each counter of the `yielding` providers whose name they use, and
/// what cannot do without it. Returns those counters. Throws Error.
std::vector<CounterInfo> drop_clashing_counters(MergedEvents& events, const std::vector<EventsDocument>& documents,
                                                const std::vector<std::string>& yielding);

} // namespace gharial::core
