#include "core/cli/setup.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/base/usage_error.hpp"
#include "core/config/values.hpp"
#include "core/host/common_flags.hpp"

#include <gharial/parse.hpp>

#include <algorithm>

namespace gharial::core {
namespace {

std::vector<std::string> split_at_commas(const std::vector<std::string>& lists) {
    std::vector<std::string> items;
    for (std::string_view rest : lists) {
        while (!rest.empty()) {
            if (const std::string_view item = trim(take_until(rest, ',')); !item.empty()) {
                items.emplace_back(item);
            }
        }
    }
    return items;
}

/// With one of the functions in values.hpp.
template <typename Target, typename Parse>
void apply_flag(const Arguments::Text& text, const char* flag, Parse parse, Target& target) {
    if (text) {
        target = parse(*text, flag, Origin{flag});
    }
}

std::string filled_text(std::string_view text, std::string_view flag, const Origin& /*origin*/) {
    if (text.empty()) {
        throw Error(formatted("{} is empty", flag));
    }
    return std::string(text);
}

void apply_targets(const Arguments& arguments, Session& session) {
    // A target on the command line replaces the session's.
    if (!arguments.command.empty() || !arguments.pids.empty()) {
        session.command = arguments.command;
        session.pids.clear();
    }
    for (const std::string& text : split_at_commas(arguments.pids)) {
        const auto pid = static_cast<int>(parse_integer(text, 1, INT32_MAX, "-p", {"-p"}));
        if (std::find(session.pids.begin(), session.pids.end(), pid) == session.pids.end()) {
            session.pids.push_back(pid);
        }
    }
    if (!arguments.pids.empty() && session.pids.empty()) {
        throw Error("-p names no process");
    }
    session.system_wide = arguments.system_wide || (session.system_wide && arguments.pids.empty());
    apply_flag(arguments.user, "--user", filled_text, session.user);
    apply_flag(arguments.working_directory, "--working-directory", filled_text, session.working_directory);
    apply_flag(arguments.duration, "-t", parse_seconds, session.duration_seconds);
    if ((arguments.user || arguments.working_directory) && session.command.empty()) {
        throw Error("--user and --working-directory need a command to run");
    }
}

void share(Session& session, const std::string& name, const Arguments::Text& text, const char* flag) {
    if (text) {
        session.shared[name] = {filled_text(*text, flag, {}), {flag}};
        for (auto& [provider, own] : session.providers) {
            own.options.erase(name);
        }
    }
}

void apply_provider_flags(const Arguments& arguments, Session& session) {
    if (arguments.sample_rate) {
        share(session, "sample_rate", std::to_string(parse_sample_rate(*arguments.sample_rate, "-F", {"-F"})), "-F");
    }
    share(session, "call_graph", arguments.call_graph, "--call-graph");
    share(session, "kernel", arguments.kernel, "--kernel");
    share(session, "cgroup", arguments.cgroup, "--cgroup");
    share(session, "off_cpu", arguments.off_cpu ? Arguments::Text("true") : std::nullopt, "--off-cpu");
    share(session, "per_thread", arguments.per_thread ? Arguments::Text("true") : std::nullopt, "--per-thread");
    if (!arguments.events.empty()) {
        share(session, "events", join(split_at_commas(arguments.events), ","), "-e");
    }
    if (arguments.poll_rate) {
        apply_flag(arguments.poll_rate, "--poll-rate", parse_rate, session.poll_rate);
        for (auto& [provider, own] : session.providers) {
            own.rate.reset();
        }
    }
    apply_set_flags(arguments.settings, session);
}

void apply_buffer_flags(const Arguments& arguments, Session& session) {
    FlightPlan& flight = session.flight;
    apply_flag(arguments.flight_window, "--flight", parse_seconds, flight.window_seconds);
    apply_flag(arguments.flight_after, "--flight-after", parse_seconds, flight.after_seconds);
    apply_flag(arguments.flight_memory, "--flight-memory", parse_bytes, flight.memory_bytes);
    if (arguments.max_dumps) {
        flight.max_dumps = parse_integer(*arguments.max_dumps, 1, 1'000'000, "--max-dumps", {"--max-dumps"});
    }
    if (flight.window_seconds <= 0) {
        throw Error("--flight must be a time above 0");
    }
    if (flight.memory_bytes < smallest_provider_buffer) {
        throw Error("--flight-memory must be at least " + byte_size_text(smallest_provider_buffer));
    }
    if (!arguments.triggers.empty()) {
        flight.triggers.clear();
        flight.span_triggers.clear();
    }
    for (const std::string& text : arguments.triggers) {
        add_trigger(text, {"--trigger"}, flight);
    }

    const bool wants_flight = arguments.has_flight_flags();
    session.buffer_mode = wants_flight ? BufferMode::flight : session.buffer_mode;
    apply_flag(arguments.buffer_mode, "--buffer-mode", parse_buffer_mode, session.buffer_mode);
    if (session.buffer_mode != BufferMode::flight) {
        if (wants_flight) {
            throw Error(
                formatted("--buffer-mode {} cannot go with the flight recorder's flags", *arguments.buffer_mode));
        }
        flight.triggers.clear();
    }
}

void apply_rotation_flags(const Arguments& arguments, Session& session) {
    RotationPlan& rotation = session.rotation;
    apply_flag(arguments.rotate, "--rotate", parse_seconds, rotation.period_seconds);
    apply_flag(arguments.disk_cap, "--disk-cap", parse_bytes, rotation.disk_cap_bytes);
    if (arguments.rotate && rotation.period_seconds < RotationPlan::shortest_period) {
        throw Error("--rotate must be a time of at least 1 s");
    }
    if (arguments.disk_cap && !rotation.is_on()) {
        throw Error("--disk-cap needs --rotate");
    }
    if (rotation.disk_cap_bytes < RotationPlan::smallest_disk_cap) {
        throw Error("--disk-cap must be at least " + byte_size_text(RotationPlan::smallest_disk_cap));
    }
}

void apply_flags(const Arguments& arguments, Session& session) {
    apply_flag(arguments.output, "-o", filled_text, session.output);
    session.compress = session.compress || arguments.compress;
    session.events_files.insert(session.events_files.end(), arguments.events_files.begin(),
                                arguments.events_files.end());
    if (!arguments.counters.empty()) {
        session.counters.emplace();
        for (const std::string& text : split_at_commas(arguments.counters)) {
            session.counters->push_back(parse_counter_choice(text, {"-C"}));
        }
    }
    apply_targets(arguments, session);
    apply_provider_flags(arguments, session);
    apply_buffer_flags(arguments, session);
    apply_rotation_flags(arguments, session);
}

} // namespace

Environment make_environment(const Arguments& arguments, const Session& session, std::shared_ptr<SystemCalls> calls) {
    return load_environment({arguments.board, arguments.root, arguments.plugin_directories}, session, std::move(calls));
}

Session make_session(const Arguments& arguments, Notes& notes) {
    Session session;
    for (const std::string& path : arguments.sessions) {
        for (std::string& warning : apply_session_file(path, session)) {
            notes.add(std::move(warning));
        }
    }
    from_command_line([&] { apply_flags(arguments, session); });
    if (session.rotation.is_on() && session.buffer_mode != BufferMode::streaming) {
        refuse_conflict(
            arguments.rotate && arguments.chooses_buffer(),
            "--rotate writes as it goes, so it cannot go with the flight recorder or a one-shot --buffer-mode");
    }
    return session;
}

Query make_query(const Arguments& arguments) {
    return {arguments.verb == Arguments::Verb::list ? Query::Kind::list : Query::Kind::doctor, arguments.json,
            arguments.verbose, arguments.patterns};
}

} // namespace gharial::core
