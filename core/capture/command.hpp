#pragma once

#include "core/capture/signals.hpp"
#include "core/config/session.hpp"
#include "core/provider/channel.hpp"

namespace gharial::core {

/// The user's command: forked at once, and held before its exec so that providers can attach to it.
class Command {
public:
    /// Call it before any thread exists. Throws Error if the program, the directory or the user will not do.
    Command(const Session& session, const Signals& signals);
    Command(const Command&) = delete;
    Command& operator=(const Command&) = delete;
    /// A command that was never released never runs.
    ~Command();

    pid_t pid() const { return pid_; }

    /// Lets it run. Throws Error if its exec fails.
    void release();

    /// "exited with status 0"; nothing while it runs.
    const std::optional<std::string>& outcome();
    /// Once there is an outcome. As a shell gives it: 128 more than the number of a signal that killed it.
    int exit_status() const { return exit_status_; }

    /// Sends SIGTERM to it and its descendants, and waits a moment.
    void terminate();

private:
    void throw_if_failed();

    pid_t pid_ = 0;
    std::optional<Channel> gate_; ///< until it is released
    std::optional<std::string> outcome_;
    int exit_status_ = 0;
};

} // namespace gharial::core
