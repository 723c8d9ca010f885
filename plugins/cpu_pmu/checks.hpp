#pragma once

#include "plugins/cpu_pmu/access.hpp"

#include <vector>

namespace gharial::cpu {

/// The provider's part of `gharial doctor`.
void check_machine(const Host& host, const Access& access, const std::vector<int>& cpus);

} // namespace gharial::cpu
