#pragma once

#include "core/config/address.hpp"
#include "core/config/session.hpp"
#include "core/gatord/flag_table.hpp"
#include "core/host/common_flags.hpp"

#include <set>

namespace gharial::core {

/// What --print takes, in the order of printing.
enum class Printable { events_xml, counters_xml, defaults_xml, counters, detailed_counters, workflows };

/// gatord's command line, checked.
struct GatordFlags {
    enum class Mode { daemon, local, print, help, version, build };
    Mode mode = Mode::daemon;
    std::set<Printable> prints;
    bool wants_probe_report = false;
    bool keeps_log = false;
    bool is_verbose = false;
    bool is_from_run_as = false; ///< this is the copy that runs as the package

    std::string output; ///< with its .apc
    std::optional<std::uint16_t> port;
    bool has_tcp = true;
    bool allows_command = false;

    std::vector<std::string> command;
    std::string working_directory;
    std::vector<int> pids;
    std::optional<AwaitedProcess> awaited;
    bool is_system_wide = true;
    std::optional<bool> stops_on_exit;
    std::optional<double> duration_seconds;

    std::string session_path, configuration_path, replacing_events_path;
    std::vector<CounterChoice> counters;
    std::vector<Setting> metric_groups;
    std::vector<std::string> spe_ids;
    Settings shared;
    PlaceFlags places;
    std::vector<std::string> events_files, settings;

    std::vector<GivenFlag> as_given;
    std::vector<std::string> warnings;

    bool names_a_process() const { return !command.empty() || !pids.empty() || awaited; }
    bool chooses_counters() const { return !counters.empty() || !metric_groups.empty() || !spe_ids.empty(); }
};

/// Throws Error for a bad value, a conflict, or something that gharial lacks.
GatordFlags parse_gatord_flags(int argc, char** argv);

} // namespace gharial::core
