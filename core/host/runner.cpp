#include "core/host/runner.hpp"

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "core/provider/child.hpp"

#include <gharial/detail/spawner.hpp>
#include <gharial/parse.hpp>

#include <fcntl.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>
#include <optional>
#include <thread>

namespace gharial::core {
namespace {

class ThreadRunner final : public Runner {
public:
    ThreadRunner(ServerEnds ends, std::shared_ptr<SystemCalls> calls)
        : thread_([ends = std::move(ends), calls = std::move(calls), fault = fault_]() mutable {
              try {
                  serve_provider(std::move(ends), std::move(calls));
              } catch (const std::exception& error) {
                  *fault = formatted("it threw an exception ({})", error.what());
              } catch (...) {
                  *fault = "it threw an exception";
              }
          }) {}

    ~ThreadRunner() override {
        if (thread_.joinable()) {
            thread_.detach();
        }
    }

    End reap(std::uint64_t /*deadline*/) override {
        thread_.join();
        return {fault_->empty() ? "its thread ended" : *fault_, fault_->empty()};
    }

private:
    std::shared_ptr<std::string> fault_ = std::make_shared<std::string>();
    std::thread thread_;
};

class ProcessRunner final : public Runner {
public:
    ProcessRunner(const ServerEnds& ends, const std::string& program) {
        // Copies above the child's numbers, so that placing one cannot overwrite another.
        const auto lifted = [&program](int fd) {
            UniqueFd copy(::fcntl(fd, F_DUPFD_CLOEXEC, child_wake_fd + 1));
            return copy ? std::move(copy) : throw system_failure("cannot run " + program, errno);
        };
        const UniqueFd channel = lifted(ends.channel.get());
        const UniqueFd ring = lifted(ends.ring->fd());
        const UniqueFd wake = lifted(ends.wake.get());

        detail::Spawner spawner;
        spawner.give(channel.get(), child_channel_fd);
        spawner.give(ring.get(), child_ring_fd);
        spawner.give(wake.get(), child_wake_fd);
        // A plugin's own printing must not land in --json output, nor its reading take the command's input.
        spawner.give(STDERR_FILENO, STDOUT_FILENO);
        spawner.give_nothing(STDIN_FILENO);
        // So that Ctrl-C reaches only the host, which stops it in order.
        spawner.use_own_process_group();
        const int error = spawner.start(program, {std::string(child_program)}, pid_);
        if (error == ENOENT && ::access(program.c_str(), F_OK) == 0) {
            throw Error(formatted("cannot run {}: this machine lacks the C library that it is built for", program));
        }
        if (error != 0) {
            throw system_failure("cannot run " + program, error);
        }
    }

    ~ProcessRunner() override {
        if (pid_ != 0) {
            kill();
            await_exit(now() + second); // not for ever: a driver can hold a process that has been killed
        }
    }

    void kill() override {
        if (pid_ != 0) {
            ::kill(-pid_, SIGKILL);
            ::kill(pid_, SIGKILL); // it may have left its group
        }
    }

    std::uint64_t memory_used(std::uint64_t ring_bytes) const override {
        const std::string status = read_kernel_file(formatted("/proc/{}/status", pid_)).value_or("");
        std::uint64_t used = 0;
        for (std::string_view rest = status; !rest.empty();) {
            std::string_view line = take_line(rest);
            const std::string_view name = take_word(line);
            const std::uint64_t bytes = to_unsigned(take_word(line)).value_or(0) << 10;
            used += name == "VmData:" ? bytes : name == "RssShmem:" ? bytes - std::min(bytes, ring_bytes) : 0;
        }
        return used;
    }

    bool has_died() override {
        siginfo_t ended{};
        return pid_ == 0 || (::waitid(P_PID, pid_, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid != 0);
    }

    End reap(std::uint64_t deadline) override {
        const auto status = await_exit(deadline);
        return {status ? "its process " + wait_status_text(*status) : "it closed or corrupted its channel",
                status == 0};
    }

private:
    std::optional<int> await_exit(std::uint64_t deadline) {
        while (!has_died()) {
            if (now() >= deadline) {
                return std::nullopt;
            }
            ::usleep(200);
        }
        ::kill(-pid_, SIGKILL); // whatever it left behind, while its number is still taken
        int status = 0;
        ::waitpid(pid_, &status, 0);
        pid_ = 0;
        return status;
    }

    pid_t pid_ = 0;
};

} // namespace

std::unique_ptr<Runner> Runner::on_thread(ServerEnds ends, std::shared_ptr<SystemCalls> calls) {
    try {
        return std::make_unique<ThreadRunner>(std::move(ends), std::move(calls));
    } catch (const std::system_error& error) {
        throw system_failure("cannot start its thread", error.code().value());
    }
}

std::unique_ptr<Runner> Runner::in_process(const ServerEnds& ends, const std::string& program) {
    return std::make_unique<ProcessRunner>(ends, program);
}

std::string wait_status_text(int status) {
    if (WIFSIGNALED(status)) {
        return formatted("was killed by signal {} ({})", WTERMSIG(status), ::strsignal(WTERMSIG(status)));
    }
    return formatted("exited with status {}", WEXITSTATUS(status));
}

} // namespace gharial::core
