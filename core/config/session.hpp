#pragma once

#include "core/base/error.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace gharial::core {

/// A value for a provider's option, not yet checked against the provider's declaration.
struct Setting {
    std::string value;
    Origin origin;
    bool is_from_client = false; ///< so it may not name a file
};
using Settings = std::map<std::string, Setting>; ///< by lower-case name

struct CounterChoice {
    std::string pattern; ///< a name or a glob, in any letter case
    std::optional<std::uint64_t> event_code;
    std::uint64_t sample_period = 0;
    /// From configuration.xml, where one file serves many boards: an unknown name is only a warning.
    bool may_be_absent = false;
    Origin origin;
};

/// "COUNTER > LIMIT" or "COUNTER < LIMIT", in the counter's units.
struct Trigger {
    std::string counter;
    bool above = true;
    double limit = 0;
    Origin origin;
};

/// "span:GLOB > TIME".
struct SpanTrigger {
    std::string pattern;
    double seconds = 0;
};

enum class BufferMode { streaming, small, normal, large, flight };

struct FlightPlan {
    double window_seconds = 10;
    double after_seconds = 0; ///< how long recording goes on between a trigger and its dump
    std::uint64_t memory_bytes = std::uint64_t{64} << 20;
    std::uint64_t max_dumps = 100;
    std::vector<Trigger> triggers;
    std::vector<SpanTrigger> span_triggers;
};

struct RotationPlan {
    static constexpr double shortest_period = 1;
    static constexpr std::uint64_t smallest_disk_cap = std::uint64_t{1} << 20;

    double period_seconds = 0; ///< 0: there is one capture
    std::uint64_t disk_cap_bytes = std::uint64_t{1} << 30;

    bool is_on() const { return period_seconds > 0; }
};

struct ProviderSession {
    std::optional<double> rate;
    Settings options;
    Origin origin;
};

/// A process that may not run yet.
struct AwaitedProcess {
    std::string name;
    bool is_package = false; ///< of Android
    std::string activity;    ///< to start first, if not empty
    std::string activity_arguments;
};

/// What to record. Session files are applied to it in order, and then the flags.
struct Session {
    std::string output = "gharial.apc";
    bool compress = false;

    std::vector<std::string> command;
    std::string working_directory;
    std::string user;
    bool is_for_guest = false; ///< the command gets none of the agent's environment, terminal or streams
    std::vector<int> pids;
    std::optional<AwaitedProcess> awaited;
    bool system_wide = false;
    double duration_seconds = 0;      ///< 0: no limit
    bool stops_with_pids = true;      ///< the end of `pids` or `awaited` ends the capture, as a command's always does
    double linger_seconds = 0;        ///< how long recording goes on after the command has ended
    bool is_plain = false;            ///< only what gatord would write
    std::uint32_t live_rate_ms = 100; ///< the longest that data waits to be sent to a client; 0 is a second
    std::vector<std::string> images;  ///< files to copy into a local capture

    std::optional<std::vector<CounterChoice>> counters; ///< absent: the default set
    /// Also every counter that lists one of these in its `metric_groups`.
    std::vector<Setting> metric_groups;
    /// The attributes of each <template> in configuration.xml, which Streamline wants back.
    std::vector<std::vector<std::pair<std::string, std::string>>> templates;
    std::vector<std::string> events_files;
    std::optional<double> poll_rate;
    /// For any provider that declares a shared option of the name, such as sample_rate or events.
    Settings shared;
    std::map<std::string, ProviderSession> providers; ///< by lower-case name

    BufferMode buffer_mode = BufferMode::streaming;
    FlightPlan flight;
    RotationPlan rotation;
};

/// Applies a YAML session, a session.xml or a configuration.xml, told apart by content, over `session`.
/// Returns warnings, each with its file and line. Throws Error.
std::vector<std::string> apply_session_file(const std::string& path, Session& session);

} // namespace gharial::core
