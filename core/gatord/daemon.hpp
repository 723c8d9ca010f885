#pragma once

#include "core/gatord/flags.hpp"
#include "core/host/registry.hpp"

namespace gharial::core {

struct GatordFiles {
    std::string configuration;
    std::string log; ///< empty without --capture-log
    std::string probe_report;
};

/// Serves one client at a time, until a signal or EXIT. Returns gatord's exit status. Throws Error.
int run_gatord_daemon(const GatordFlags& flags, const GatordFiles& files, const Environment& environment,
                      const Session& session, Console& console);

} // namespace gharial::core
