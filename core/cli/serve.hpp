#pragma once

#include "core/cli/arguments.hpp"
#include "core/host/registry.hpp"

namespace gharial::core {

/// `gharial serve`. Returns the exit status, or throws Error.
int run_serve(const Environment& environment, const Session& session, const Arguments& arguments, Console& console);

} // namespace gharial::core
