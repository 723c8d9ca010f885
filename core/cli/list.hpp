#pragma once

#include "core/cli/arguments.hpp"
#include "core/host/registry.hpp"

namespace gharial::core {

/// `gharial list`. Throws Error.
void run_list(const Environment& environment, const Session& session, const Arguments& arguments, Notes& notes);

} // namespace gharial::core
