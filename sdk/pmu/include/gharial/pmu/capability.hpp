#pragma once

#include <gharial/host.hpp>

#include <string>

namespace gharial::pmu {

/// The least capability that lifts kernel.perf_event_paranoid's limits on this machine, such as "CAP_PERFMON".
std::string perf_capability(const Host& host);

} // namespace gharial::pmu
