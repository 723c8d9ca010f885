#pragma once

#include "core/cli/arguments.hpp"
#include "core/host/registry.hpp"

namespace gharial::core {

/// `gharial doctor`. What it finds is its result, so a failed check is not an error. Throws Error.
void run_doctor(const Environment& environment, const Session& session, const Arguments& arguments, Notes& notes);

} // namespace gharial::core
