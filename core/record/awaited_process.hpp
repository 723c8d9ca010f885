#pragma once

#include "core/config/session.hpp"

namespace gharial::core {

/// Starts the Android activity, if there is one. Throws Error.
void start_activity(const AwaitedProcess& awaited);

/// The processes that match now.
std::vector<int> find_processes(const AwaitedProcess& awaited);

} // namespace gharial::core
