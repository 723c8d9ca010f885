#include "core/gatord/sessions.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/config/session_xml.hpp"
#include "core/input/text_file.hpp"
#include "core/input/xml.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>

namespace gharial::core {
namespace {

bool is_absent_process(int pid) {
    return ::kill(pid, 0) != 0 && errno == ESRCH;
}

/// gatord goes on without a file that it cannot open.
bool can_read(const std::string& path, std::string_view flag, Notes& notes) {
    const bool is_readable = ::access(path.c_str(), R_OK) == 0;
    if (!is_readable) {
        notes.add(system_failure(formatted("{} {} is not used", flag, path), errno).what());
    }
    return is_readable;
}

void apply_document(const std::string& path, std::string_view root, Session& session, Notes& notes) {
    const std::string text = read_text_file(path);
    if (parse_xml(text, path).name != root) {
        throw Error({path}, formatted("the root element must be <{}>", root));
    }
    for (std::string& warning : apply_session_xml(text, path, session)) {
        notes.add(std::move(warning));
    }
}

void apply_counter_flags(const GatordFlags& flags, Session& session) {
    std::vector<CounterChoice> choices = session.counters.value_or(std::vector<CounterChoice>());
    for (const CounterChoice& choice : flags.counters) {
        std::erase_if(choices, [&](const auto& other) { return equal_ignoring_case(other.pattern, choice.pattern); });
        choices.push_back(choice);
    }
    session.counters = std::move(choices);
    session.metric_groups = flags.metric_groups;
}

void apply_process_flags(const GatordFlags& flags, Session& session) {
    const auto is_named = [&](int pid) { return std::count(flags.pids.begin(), flags.pids.end(), pid) != 0; };
    if (!flags.is_system_wide && !std::all_of(session.pids.begin(), session.pids.end(), is_named)) {
        throw Error("this gatord records only what its own flags name, so a client cannot choose a process");
    }
    session.system_wide = flags.is_system_wide;
    if (!flags.command.empty()) {
        session.command = flags.command;
    }
    if (!flags.working_directory.empty()) {
        session.working_directory = flags.working_directory;
    }
    if (!flags.pids.empty()) {
        session.pids = flags.pids;
        // With nothing else to record they stay, so that the capture fails and names one.
        const bool are_all_absent = std::all_of(flags.pids.begin(), flags.pids.end(), is_absent_process);
        const bool is_needed = !flags.is_system_wide || flags.stops_on_exit.value_or(true);
        if (!are_all_absent || !is_needed || !session.command.empty() || flags.awaited) {
            std::erase_if(session.pids, is_absent_process);
        }
    }
    session.awaited = flags.awaited;
    // Unless it is system-wide, nothing is left to record once they have ended.
    session.stops_with_pids = !flags.is_system_wide || flags.stops_on_exit.value_or(session.stops_with_pids);
}

} // namespace

Session base_gatord_session(const GatordFlags& flags, Notes& notes) {
    for (const std::string& warning : flags.warnings) {
        notes.add(warning);
    }
    for (const int pid : flags.pids) {
        if (is_absent_process(pid)) {
            notes.add(formatted("--pid: there is no process {}", pid));
        }
    }
    Session session{.events_files = flags.events_files};
    apply_set_flags(flags.settings, session);
    if (const std::string& path = flags.replacing_events_path; !path.empty() && can_read(path, "--events-xml", notes)) {
        notes.add(formatted("--events-xml {} is merged over the built-in counters, and does not replace them", path));
        session.events_files.insert(session.events_files.begin(), path);
    }
    session.is_plain = true;
    session.linger_seconds = 1;
    return session;
}

void offer_annotation_ports(const Board& board, Session& session) {
    const std::string option = "annotation_ports";
    const bool has_board_chosen = std::any_of(board.providers.begin(), board.providers.end(),
                                              [&](const auto& entry) { return entry.second.options.contains(option); });
    if (board.listen.empty() && !has_board_chosen) {
        session.shared.try_emplace(option, Setting{"8082,8083", {"gatord's default"}});
    }
}

void apply_gatord_flags(const GatordFlags& flags, Session& session) {
    apply_process_flags(flags, session);
    session.duration_seconds = flags.duration_seconds.value_or(session.duration_seconds);
    if (flags.chooses_counters()) {
        apply_counter_flags(flags, session);
    }
    if (!flags.is_system_wide) {
        session.shared.try_emplace("kernel", Setting{"no", {"gatord's default"}});
    }
    for (const auto& [name, setting] : flags.shared) {
        // A provider's own option would beat the flag.
        for (auto& [provider, own] : session.providers) {
            if (const auto option = own.options.find(name);
                option != own.options.end() && option->second.is_from_client) {
                own.options.erase(option);
            }
        }
        // Binary data is what providers give unless they are told otherwise.
        if (name == "efficient_ftrace" && setting.value == "true") {
            session.shared.erase(name);
        } else {
            session.shared[name] = setting;
        }
    }
}

Session local_gatord_session(const GatordFlags& flags, Session session, const std::string& configuration_path,
                             Notes& notes) {
    if (!flags.session_path.empty() && can_read(flags.session_path, "--session-xml", notes)) {
        apply_document(flags.session_path, "session", session, notes);
        if (!session.command.empty() && flags.command.empty()) {
            throw Error({flags.session_path}, "a local capture does not run capture_command; give it with --app");
        }
    }
    const bool is_named = !flags.configuration_path.empty();
    const bool is_wanted = is_named || (!flags.chooses_counters() && ::access(configuration_path.c_str(), F_OK) == 0);
    if (is_wanted && can_read(configuration_path, is_named ? "--config-xml" : "the configuration", notes)) {
        apply_document(configuration_path, "configurations", session, notes);
    }
    session.output = flags.output;
    apply_gatord_flags(flags, session);
    return session;
}

} // namespace gharial::core
