#include "tools/plugin/supervisor.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "core/host/runner.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <memory>

namespace gharial::tools::plugin {

/// In memory that both processes share, so that a call costs no message and a crash cannot lose it.
struct Progress {
    std::atomic<std::uint64_t> changed = core::now();
    std::atomic<Check> check = Check::load;
    std::atomic<bool> is_in_call = false;
    std::atomic<bool> is_finished = false;
    char call[32] = "loading"; ///< the latest

    std::string latest_call() const { return {call, ::strnlen(call, sizeof call)}; }
    Check current_check() const { return std::min(check.load(), Check::leaks); }
};

void Reporter::begin(Check check) {
    progress_.check = check;
}

void Reporter::enter(std::string_view call) {
    progress_.changed = core::now();
    if (!call.empty()) {
        progress_.call[call.copy(progress_.call, sizeof progress_.call - 1)] = '\0';
    }
    progress_.is_in_call = !call.empty();
}

namespace {

/// What the real host allows.
std::uint64_t time_allowed(const Progress& progress) {
    const std::string call = progress.latest_call();
    if (!progress.is_in_call || call == "open" || call == "run_checks") {
        return 10 * core::second;
    }
    const bool is_in_capture =
        call == "start" || call == "read" || call == "restate" || call == "stop" || call == "close";
    return (is_in_capture ? 5 : 3) * core::second;
}

std::string place_of(const Progress& progress) {
    const std::string call = progress.latest_call();
    return !progress.is_in_call ? "after " + call : call == "loading" ? "while loading" : "in " + call;
}

[[noreturn]] void be_the_child(const std::function<void(Reporter&)>& trial, core::UniqueFd socket, Progress& progress) {
    ::setpgid(0, 0);
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit no_core{};
    ::setrlimit(RLIMIT_CORE, &no_core);
    // The plugin's printing must not land in the findings.
    ::dup2(STDERR_FILENO, STDOUT_FILENO);
    ::dup2(core::UniqueFd(::open("/dev/null", O_RDONLY)).get(), STDIN_FILENO);
    std::signal(SIGTTOU, SIG_IGN);

    core::Channel channel(std::move(socket));
    Reporter reporter(channel, progress);
    try {
        trial(reporter);
    } catch (const core::Error& error) {
        channel.send(core::message::Log{.text = error.what()});
    } catch (...) {
        reporter.fail(progress.current_check(), "an exception left " + progress.latest_call(),
                      "catch it and answer GHARIAL_FAILED, as the C++ wrapper does: none may cross the ABI");
    }
    progress.is_finished = true;
    ::_exit(0);
}

/// Ends the child, and all that it started.
class Child {
public:
    explicit Child(pid_t pid) : pid_(pid) { ::setpgid(pid, pid); }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child() {
        ::kill(-pid_, SIGKILL);
        ::kill(pid_, SIGKILL);
        // Not for ever: a driver can hold a process that has been killed.
        for (const auto deadline = core::now() + core::second;
             ::waitpid(pid_, nullptr, WNOHANG) == 0 && core::now() < deadline;) {
            ::usleep(1000);
        }
    }

    /// Its wait status, once it has ended.
    std::optional<int> status() const {
        siginfo_t ended{};
        if (::waitid(P_PID, pid_, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid == 0) {
            return std::nullopt;
        }
        return ended.si_code == CLD_EXITED ? ended.si_status << 8 : ended.si_status;
    }

private:
    pid_t pid_;
};

void take_message(const core::Message& message, Findings& findings, std::string& why_skipped) {
    if (const auto mistake = message.as<core::message::Log>()) {
        throw core::Error(mistake->text);
    }
    auto finding = message.as<Finding>();
    if (finding && finding->result == Finding::Result::skipped) {
        why_skipped = finding->text;
    } else if (finding && finding->check <= Check::leaks && finding->result < Finding::Result::skipped) {
        findings.add(std::move(*finding));
    }
}

Finding death(const Progress& progress, int status) {
    return {progress.current_check(), Finding::Result::failed,
            core::formatted("its process {} {}", core::wait_status_text(status), place_of(progress)),
            WIFSIGNALED(status)
                ? "find the fault with a debugger or -fsanitize=address, in a test on the SDK's fake host"
                : "never exit: give the cause with set_reason, and answer GHARIAL_FAILED"};
}

} // namespace

void supervise(const std::function<void(Reporter&)>& trial, Findings& findings) {
    void* memory = ::mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        throw core::system_failure("cannot map memory", errno);
    }
    const auto unmap = [](Progress* mapped) { ::munmap(mapped, sizeof *mapped); };
    const std::unique_ptr<Progress, decltype(unmap)> progress(new (memory) Progress, unmap);
    auto sockets = core::Channel::make_sockets();
    std::signal(SIGCHLD, SIG_DFL); // were it ignored, the child's status would be lost
    const pid_t pid = ::fork();
    if (pid < 0) {
        throw core::system_failure("cannot start a process", errno);
    }
    if (pid == 0) {
        sockets.first.reset();
        be_the_child(trial, std::move(sockets.second), *progress);
    }
    const Child child(pid);
    sockets.second.reset();
    core::Channel channel(std::move(sockets.first));

    std::string why_skipped = "an earlier fault prevents it";
    for (;;) {
        const auto status = child.status();
        const std::uint64_t allowed = time_allowed(*progress);
        const std::uint64_t changed = progress->changed;
        if (const auto message = channel.receive(core::now() + (status ? 0 : 20 * core::millisecond))) {
            take_message(*message, findings, why_skipped);
        } else if (status) {
            if (!progress->is_finished) {
                findings.add(death(*progress, *status));
            }
            break;
        } else if (core::now() - changed > allowed && progress->changed == changed) {
            findings.add({progress->current_check(), Finding::Result::failed,
                          core::formatted("it hung {}, and was given up after {} s", place_of(*progress),
                                          allowed / core::second),
                          "give every wait a time limit. A read that has nothing yet answers GHARIAL_NOTHING"});
            break;
        } else if (channel.has_ended()) {
            ::usleep(1000);
        }
    }
    findings.skip_the_rest(why_skipped);
}

} // namespace gharial::tools::plugin
