#include "core/serve/client_session.hpp"

#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "core/config/session_xml.hpp"
#include "core/input/text_file.hpp"
#include "core/input/xml.hpp"
#include "core/wire/entries.hpp"

#include <fcntl.h>
#include <pwd.h>
#include <sys/stat.h>

namespace gharial::core {
namespace {

constexpr const char* delivered_session = "the delivered session";
constexpr const char* delivered_configuration = "the delivered configuration";

bool names_user(const std::string& name, uid_t uid) {
    const passwd* user = ::getpwnam(name.c_str());
    return name == std::to_string(uid) || (user != nullptr && user->pw_uid == uid);
}

std::string read_configuration(const std::string& path) {
    std::string text = read_text_file(path);
    if (parse_xml(text, path).name != "configurations") {
        throw Error({path}, "the root element must be <configurations>");
    }
    Session trial;
    apply_session_xml(text, path, trial);
    return text;
}

} // namespace

ClientSession::ClientSession(const ServePolicy& policy, const Peer& peer, std::optional<std::string> remembered,
                             Notes& notes)
    : policy_(policy), peer_(peer), notes_(notes), configuration_(std::move(remembered)) {
    if (!configuration_ && ::access(policy.configuration_path.c_str(), F_OK) == 0) {
        try {
            configuration_ = read_configuration(policy.configuration_path);
        } catch (const Error& error) {
            notes.add(formatted("{}; the default counters are used", error.what()));
        }
    }
}

Session ClientSession::start() const {
    Session session = policy_.session;
    session.command.clear(); // so that a command can only be the client's; apply_flags gives the server's own
    session.is_plain = !is_extended_;
    session.linger_seconds = session.is_plain ? 1 : 0;
    return session;
}

void ClientSession::confine(Session& session) const {
    session.images.clear();
    if (session.buffer_mode == BufferMode::flight) {
        throw Error("the flight recorder writes files on the target, so a client cannot ask for it");
    }
    if (session.command.empty()) {
        session.user = policy_.session.user;
        session.working_directory = policy_.session.working_directory;
        return;
    }
    if (!policy_.allows_command) {
        throw Error("this server runs no commands for its clients; start it with --allow-command");
    }
    // A user who is let in to profile is not thereby made root.
    if (!policy_.is_gatord && peer_.uid && *peer_.uid != 0 && *peer_.uid != ::geteuid()) {
        if (!session.user.empty() && !names_user(session.user, *peer_.uid)) {
            throw Error(formatted("{} may run commands only as itself, and not as {}", peer_.name, session.user));
        }
        session.user = std::to_string(*peer_.uid);
        session.is_for_guest = true;
    }
}

void ClientSession::warn_of(const std::vector<std::string>& warnings) {
    constexpr std::size_t most_warnings = 20;
    for (std::size_t index = 0; index < std::min(warnings.size(), most_warnings); ++index) {
        notes_.console().warn(warnings[index]);
    }
}

void ClientSession::take_session_xml(const std::string& text) {
    Session trial = start();
    warn_of(apply_session_xml(text, delivered_session, trial));
    confine(trial);
    session_xml_ = text;
    entries_.reset();
}

void ClientSession::take_configuration(const std::string& text) {
    Session trial;
    warn_of(apply_session_xml(text, delivered_configuration, trial));
    configuration_ = text;
}

void ClientSession::take_entries(const std::string& body) {
    Session trial = start();
    wire::decode_session(body, trial);
    confine(trial);
    entries_ = body;
}

Session ClientSession::compose() const {
    Session session = start();
    if (entries_) {
        wire::decode_session(*entries_, session);
    } else {
        if (configuration_) {
            apply_session_xml(*configuration_, "configuration.xml", session);
        }
        if (session_xml_) {
            apply_session_xml(*session_xml_, delivered_session, session);
        }
    }
    confine(session);
    if (policy_.apply_flags) {
        policy_.apply_flags(session);
    }
    return session;
}

int save_configuration(const std::string& path, std::string_view text) {
    const std::string target = real_path(path).value_or(path);
    struct stat status {};
    const bool exists = ::stat(target.c_str(), &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) {
        return EINVAL;
    }
    std::string draft = target + ".XXXXXX";
    const UniqueFd file(::mkostemp(draft.data(), O_CLOEXEC));
    if (!file) {
        return errno;
    }
    ::fchmod(file.get(), exists ? status.st_mode & ACCESSPERMS : S_IRUSR | S_IWUSR | S_IRGRP | S_IROTH);
    int error = write_all(file.get(), text);
    if (error == 0 && (::fsync(file.get()) != 0 || ::rename(draft.c_str(), target.c_str()) != 0)) {
        error = errno;
    }
    if (error != 0) {
        ::unlink(draft.c_str());
    }
    return error;
}

} // namespace gharial::core
