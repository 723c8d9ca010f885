#pragma once

#include "core/base/clock.hpp"
#include "core/base/console.hpp"
#include "core/capture/signals.hpp"

namespace gharial::tools {

/// The user's side of everything that waits for another machine. Make it before any thread.
class RemoteContext {
public:
    /// Throws Error.
    explicit RemoteContext(core::Console& console);

    core::Console& console() { return console_; }
    core::Signals& signals() { return signals_; }
    /// How long the other machine may be silent: GHARIAL_REMOTE_TIMEOUT, or 30 s.
    std::uint64_t patience() const { return patience_; }

    /// Where the standard error of ssh, adb or a local agent goes.
    int child_errors() const { return child_errors_; }
    void set_child_errors(int fd) { child_errors_ = fd; }

    /// The name of a signal that asks for an end. One within a second of the last is passed over. Never waits.
    std::optional<std::string> take_interruption();
    /// Throws Error if there was one.
    void check_interruption();
    /// Whether one has been taken.
    bool was_interrupted() const { return deaf_until_ != 0; }
    /// Until the deadline, any signal, or one of poll's `events` on `fd`. Returns whether it was the last.
    bool wait(std::uint64_t deadline, int fd = -1, short events = 0) const;

private:
    core::Console& console_;
    core::Signals signals_;
    std::uint64_t patience_ = 30 * core::second;
    std::uint64_t deaf_until_ = 0;
    int child_errors_ = STDERR_FILENO;
};

} // namespace gharial::tools
