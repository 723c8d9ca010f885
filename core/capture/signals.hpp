#pragma once

#include "core/base/unique_fd.hpp"

#include <csignal>
#include <optional>
#include <string>

namespace gharial::core {

/// Turns the signals that would end the recorder into input, so that none can cut a capture. Make it before any
/// thread, which inherits the mask. The signals stay blocked until the process ends.
class Signals {
public:
    /// Throws Error.
    explicit Signals(bool takes_sigabrt = false);

    int fd() const { return fd_.get(); }
    /// Never waits.
    std::optional<int> next();

    /// In a child, before its exec: everything as this process was given it.
    void restore() const;

private:
    sigset_t original_mask_{};
    struct sigaction original_child_action_ {};
    UniqueFd fd_;
};

/// "SIGINT", for one that Signals takes.
std::string signal_name(int number);

} // namespace gharial::core
