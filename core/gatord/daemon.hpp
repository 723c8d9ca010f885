#pragma once

#include "core/gatord/flags.hpp"
#include "core/host/registry.hpp"

namespace gharial::core {

constexpr std::string_view gatord_label = "gatord: ";
constexpr std::string_view gatord_log_name = "gator-log.txt";
constexpr int capture_finished_status = 9; ///< of a daemon that a signal ends during a capture

struct GatordFiles {
    std::string configuration;
    std::string log; ///< empty without --capture-log
    std::string probe_report;
};

/// Serves one client at a time, until a signal or EXIT. Returns gatord's exit status. Throws Error.
int run_gatord_daemon(const GatordFlags& flags, const GatordFiles& files, const Environment& environment,
                      const Session& session, Console& console);

} // namespace gharial::core
