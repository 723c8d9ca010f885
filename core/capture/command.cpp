#include "core/capture/command.hpp"

#include "core/base/format.hpp"
#include "core/capture/descendants.hpp"
#include "core/host/runner.hpp"
#include "core/input/words.hpp"

#include <gharial/parse.hpp>

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <cstdlib>

namespace gharial::core {
namespace {

/// What the child says, once it is ready and again if its exec fails.
using Readiness = message::Started;

void become_user(const std::string& name) {
    const auto number = to_unsigned(name);
    const passwd* user = number && *number < UINT32_MAX ? ::getpwuid(*number) : ::getpwnam(name.c_str());
    if (user == nullptr) {
        throw Error(formatted("cannot run the command as {}: there is no such user", in_quotes(name)));
    }
    if (user->pw_uid == ::geteuid()) {
        return;
    }
    if (::initgroups(user->pw_name, user->pw_gid) != 0 || ::setgid(user->pw_gid) != 0 || ::setuid(user->pw_uid) != 0) {
        throw system_failure(formatted("cannot run the command as {}, which needs root", name), errno);
    }
    ::setenv("HOME", user->pw_dir, 1);
    ::setenv("USER", user->pw_name, 1);
    ::setenv("LOGNAME", user->pw_name, 1);
}

void leave_agent_behind() {
    const int null = ::open("/dev/null", O_RDWR);
    if (null < 0 || ::setsid() < 0 || ::chdir("/") != 0) {
        throw system_failure("cannot part the command from the server", errno);
    }
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        ::dup2(null, stream);
    }
    if (null > STDERR_FILENO) {
        ::close(null);
    }
    ::clearenv();
    ::setenv("PATH", "/usr/local/bin:/usr/bin:/bin", 1);
}

/// 0, or why it cannot be run.
int check_program(const std::string& path) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0) {
        return errno;
    }
    return S_ISDIR(status.st_mode) ? EISDIR : ::access(path.c_str(), X_OK) != 0 ? errno : 0;
}

/// As the shell would, but before anything is recorded.
std::string find_program(const std::string& name) {
    if (name.find('/') != std::string::npos) {
        if (const int error = check_program(name)) {
            throw system_failure("cannot run " + name, error);
        }
        return name;
    }
    const char* search_path = std::getenv("PATH");
    std::string denied;
    for (std::string_view rest = search_path != nullptr ? search_path : "/bin:/usr/bin"; !rest.empty();) {
        const std::string_view directory = take_until(rest, ':');
        std::string path = formatted("{}/{}", directory.empty() ? "." : directory, name);
        const int error = check_program(path);
        if (error == 0) {
            return path;
        }
        denied = error == EACCES && ::access(path.c_str(), F_OK) == 0 ? path : denied;
    }
    throw denied.empty() ? Error(formatted("cannot run {}: command not found", in_quotes(name)))
                         : system_failure("cannot run " + denied, EACCES);
}

void run_when_released(Session session, const Signals& signals, Channel& gate) {
    if (session.is_for_guest) {
        leave_agent_behind();
    }
    if (!session.user.empty()) {
        become_user(session.user);
    }
    if (!session.working_directory.empty() && ::chdir(session.working_directory.c_str()) != 0) {
        throw system_failure("cannot run the command in " + session.working_directory, errno);
    }
    const std::string program = find_program(session.command.front());
    std::vector<char*> arguments;
    for (std::string& word : session.command) {
        arguments.push_back(word.data());
    }
    arguments.push_back(nullptr);

    if (!gate.send(Readiness{}) || !gate.receive(never)) {
        return;
    }
    signals.restore();
    ::execvp(program.c_str(), arguments.data());
    throw errno == ENOENT ? Error(formatted("cannot run {}: its interpreter or loader is missing", program))
                          : system_failure("cannot run " + program, errno);
}

} // namespace

Command::Command(const Session& session, const Signals& signals) {
    auto [ours, theirs] = Channel::make_sockets();
    pid_ = ::fork();
    if (pid_ < 0) {
        throw system_failure("cannot start the command", errno);
    }
    if (pid_ == 0) {
        ours.reset();
        Channel gate(std::move(theirs));
        try {
            run_when_released(session, signals, gate);
        } catch (const std::exception& error) {
            gate.send(Readiness{{GHARIAL_FAILED, error.what()}});
        }
        ::_exit(127); // the child must not unwind into its parent's code
    }
    theirs.reset();
    gate_.emplace(std::move(ours));
    throw_if_failed();
}

Command::~Command() {
    if (gate_) {
        gate_.reset();
        if (!outcome_) {
            ::kill(pid_, SIGKILL); // Ctrl-Z may have stopped it
            ::waitpid(pid_, nullptr, 0);
        }
    }
}

void Command::release() {
    gate_->send(message::Start{});
    throw_if_failed(); // a good exec closes the gate
    gate_.reset();
}

void Command::throw_if_failed() {
    const auto said = gate_->receive(never);
    if (const auto readiness = said ? said->as<Readiness>() : std::nullopt;
        readiness && readiness->answer.status != GHARIAL_OK) {
        gate_.reset();
        ::waitpid(pid_, nullptr, 0);
        throw Error(readiness->answer.reason);
    }
}

const std::optional<std::string>& Command::outcome() {
    if (int status = 0; !outcome_ && ::waitpid(pid_, &status, WNOHANG) == pid_) {
        outcome_ = wait_status_text(status);
        exit_status_ = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    }
    return outcome_;
}

void Command::terminate() {
    if (!outcome()) {
        // A shell would not pass it on.
        const std::vector<int> descendants = descendants_of(pid_);
        ::kill(pid_, SIGTERM);
        for (const int descendant : descendants) {
            ::kill(descendant, SIGTERM);
        }
    }
    for (const std::uint64_t deadline = now() + 2 * second; !outcome() && now() < deadline;) {
        ::usleep(1000);
    }
}

} // namespace gharial::core
