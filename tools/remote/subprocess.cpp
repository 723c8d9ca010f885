#include "tools/remote/subprocess.hpp"

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/format.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>

namespace gharial::tools {
namespace {

struct Pipe {
    Pipe() {
        int ends[2] = {-1, -1};
        if (::pipe2(ends, O_CLOEXEC) != 0) {
            throw core::system_failure("cannot make a pipe", errno);
        }
        reader = core::UniqueFd(ends[0]);
        writer = core::UniqueFd(ends[1]);
    }

    core::UniqueFd reader;
    core::UniqueFd writer;
};

void shield_from_terminal(bool may_prompt, const core::Signals& signals) {
    if (!may_prompt) {
        ::setsid();
    }
    signals.restore();
    if (may_prompt) {
        // Blocked, not ignored: ssh sets handlers of its own.
        sigset_t ending;
        ::sigemptyset(&ending);
        for (const int number : {SIGINT, SIGQUIT, SIGTERM, SIGHUP}) {
            ::sigaddset(&ending, number);
        }
        ::sigprocmask(SIG_BLOCK, &ending, nullptr);
    }
}

} // namespace

Subprocess::Subprocess(std::vector<std::string> words, bool may_prompt, RemoteContext& context)
    : context_(context), program_(words.front()), patience_(context.patience()), is_prompting_(may_prompt) {
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) {
        arguments.push_back(word.data());
    }
    arguments.push_back(nullptr);
    if (may_prompt) {
        terminal_ = core::UniqueFd(::open("/dev/tty", O_RDONLY | O_CLOEXEC));
        ::tcgetattr(terminal_.get(), &terminal_modes_);
    }
    Pipe input;
    Pipe output;
    Pipe failure;
    // Until it has shielded itself, the child has our mask.
    pid_ = ::fork();
    if (pid_ < 0) {
        throw core::system_failure("cannot start " + program_, errno);
    }
    if (pid_ == 0) {
        ::dup2(input.reader.get(), STDIN_FILENO);
        ::dup2(output.writer.get(), STDOUT_FILENO);
        ::dup2(context.child_errors(), STDERR_FILENO);
        shield_from_terminal(may_prompt, context.signals());
        ::execvp(arguments.front(), arguments.data());
        const int error = errno;
        core::write_all(failure.writer.get(), {reinterpret_cast<const char*>(&error), sizeof error});
        ::_exit(127); // it must not unwind into its parent's code
    }
    failure.writer.reset();
    if (int error = 0; ::read(failure.reader.get(), &error, sizeof error) == sizeof error) {
        ::waitpid(pid_, nullptr, 0);
        throw error == ENOENT ? core::Error(core::formatted("cannot run {}: it is not in PATH; install it", program_))
                              : core::system_failure("cannot run " + program_, error);
    }
    input_ = std::move(input.writer);
    output_ = std::move(output.reader);
    ::fcntl(input_.get(), F_SETFL, O_NONBLOCK);
}

Subprocess::~Subprocess() {
    input_.reset();
    output_.reset();
    // Time for an agent to end its command.
    const std::uint64_t deadline = core::now() + (is_prompting_ ? 0 : std::min(patience_, 3 * core::second));
    while (!has_ended() && core::now() < deadline) {
        ::usleep(2000);
    }
    if (has_ended()) {
        return;
    }
    ::kill(pid_, SIGKILL);
    ::waitpid(pid_, nullptr, 0);
    // A password prompt turns the echo off.
    if (is_prompting_ && ::tcgetpgrp(terminal_.get()) == ::getpgrp()) {
        ::tcsetattr(terminal_.get(), TCSANOW, &terminal_modes_);
    }
}

bool Subprocess::has_ended() {
    if (int status = 0; !status_ && ::waitpid(pid_, &status, WNOHANG) == pid_) {
        status_ = status;
    }
    return status_.has_value();
}

void Subprocess::await(int fd, short events, std::uint64_t deadline) {
    do {
        context_.check_interruption();
        if (core::now() >= deadline) {
            throw core::Error(
                core::formatted("nothing came through {} for {:g} s", program_, core::to_seconds(patience_)));
        }
    } while (fd >= 0 ? !context_.wait(deadline, fd, events) : !has_ended() && !context_.wait(deadline));
}

void Subprocess::write(std::string_view bytes) {
    while (!bytes.empty()) {
        await(input_.get(), POLLOUT, core::now() + patience_);
        const ssize_t size = ::write(input_.get(), bytes.data(), bytes.size());
        if (size < 0 && errno != EAGAIN) {
            return;
        }
        bytes.remove_prefix(std::max<ssize_t>(size, 0));
    }
}

std::string Subprocess::read(std::size_t most) {
    await(output_.get(), POLLIN, is_prompting_ ? core::never : core::now() + patience_);
    std::string bytes(most, '\0');
    bytes.resize(std::max<ssize_t>(::read(output_.get(), bytes.data(), most), 0));
    is_prompting_ = false;
    return bytes;
}

std::optional<std::string> Subprocess::read_line() {
    constexpr std::size_t longest = 4096;
    std::string line;
    while (line.size() < longest) {
        const std::string next = read(1);
        if (next.empty() && line.empty()) {
            return std::nullopt;
        }
        if (next.empty() || next == "\n") {
            break;
        }
        line += next;
    }
    return line;
}

int Subprocess::await_status() {
    await(-1, 0, core::now() + patience_);
    return status_.value_or(0);
}

wire::Connection Subprocess::into_connection(std::size_t largest_body) {
    return {std::move(output_), std::move(input_), largest_body};
}

} // namespace gharial::tools
