#pragma once

// What the capture must be told of the events before their records can be read.

#include "plugins/cpu_pmu/event_set.hpp"

namespace gharial::cpu {

/// The attributes of the capture's summary. Only in open.
void summarise(const Circumstances& given, const Plan& plan);

void declare_events(const Host& host, const Plan& plan);

/// Of one CPU's events, or of all.
void bind_ids(const Host& host, const EventSet& events, std::optional<int> cpu = std::nullopt);

} // namespace gharial::cpu
