#pragma once

#include "core/provider/system_calls.hpp"

#include <memory>

namespace gharial::core {

/// The whole of the `gharial` program. Providers that run in the host reach the kernel through `calls`.
int run_agent(int argc, char** argv, std::shared_ptr<SystemCalls> calls);

} // namespace gharial::core
