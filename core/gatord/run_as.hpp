#pragma once

// Android's shell user may start a package and not record it, and the package's own user the reverse. So a copy of
// this program records, through run-as, and this process does the rest.

#include "core/base/unique_fd.hpp"
#include "core/gatord/daemon.hpp"
#include "core/serve/capture_log.hpp"

namespace gharial::core {

/// A local capture or the daemon. Returns gatord's exit status. Throws Error.
int run_as_package(const GatordFlags& flags, const GatordFiles& files, const std::optional<CaptureLog>& log,
                   Console& console);

/// For the copy, which the shell user may not signal: while the result is open, the end of standard input is a SIGTERM.
UniqueFd hear_end_of_input();

} // namespace gharial::core
