#pragma once

#include <optional>
#include <string>
#include <vector>

namespace gharial::core {

/// The agent's command line, as it was written.
struct Arguments {
    enum class Verb { record, list, doctor, serve };
    using Text = std::optional<std::string>;
    using Texts = std::vector<std::string>;

    Verb verb = Verb::record;
    bool verbose = false;
    bool json = false;
    Text board, root;
    Texts plugin_directories, events_files, settings;

    Texts patterns; ///< of list

    Texts sessions, pids, counters, events, triggers, command;
    Text output, sample_rate, duration, poll_rate, call_graph, kernel, cgroup, user, working_directory;
    Text buffer_mode, flight_window, flight_after, flight_memory, max_dumps;
    Text rotate, disk_cap;
    bool system_wide = false;
    bool off_cpu = false;
    bool per_thread = false;
    bool compress = false;
    bool force = false;

    /// Another machine, which gharial-tools reaches.
    Text remote, ssh, adb, agent, serial, activity, activity_arguments;
    Texts ssh_options;
    bool has_flight_flags() const {
        return flight_window || flight_after || flight_memory || max_dumps || !triggers.empty();
    }
    bool chooses_buffer() const { return has_flight_flags() || buffer_mode; }
    bool names_another_machine() const { return remote || ssh || adb; }

    Texts listen, allowed_users, allowed_groups; ///< of serve
    bool allow_command = false;
    bool discovery = false;
    bool stdio = false;
};

/// Whether the agent itself has this first argument; any other goes to gharial-tools.
bool is_agent_word(std::string_view word);

/// Nothing if it only printed help or the version. Throws Error.
std::optional<Arguments> parse_arguments(int argc, char** argv);

} // namespace gharial::core
