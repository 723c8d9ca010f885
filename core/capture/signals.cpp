#include "core/capture/signals.hpp"

#include "core/base/error.hpp"

#include <sys/signalfd.h>

namespace gharial::core {

Signals::Signals(bool takes_sigabrt) {
    sigset_t taken;
    ::sigemptyset(&taken);
    for (const int number : {SIGINT, SIGTERM, SIGQUIT, SIGUSR1, SIGUSR2, SIGCHLD}) {
        ::sigaddset(&taken, number);
    }
    if (takes_sigabrt) { // abort() itself unblocks it
        ::sigaddset(&taken, SIGABRT);
    }
    struct sigaction hang_up {};
    if (::sigaction(SIGHUP, nullptr, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) { // not under nohup
        ::sigaddset(&taken, SIGHUP);
    }
    fd_ = UniqueFd(::signalfd(-1, &taken, SFD_CLOEXEC | SFD_NONBLOCK));
    if (!fd_) {
        throw system_failure("cannot watch for signals", errno);
    }

    // These become errors of the write that raised them.
    ::sigaddset(&taken, SIGPIPE);
    ::sigaddset(&taken, SIGXFSZ);
    ::sigprocmask(SIG_BLOCK, &taken, &original_mask_);

    // Were SIGCHLD ignored, children would leave no status.
    struct sigaction by_default {};
    by_default.sa_handler = SIG_DFL;
    ::sigaction(SIGCHLD, &by_default, &original_child_action_);
}

std::optional<int> Signals::next() {
    signalfd_siginfo signal{};
    if (::read(fd(), &signal, sizeof signal) != sizeof signal) {
        return std::nullopt;
    }
    return signal.ssi_signo;
}

void Signals::restore() const {
    ::sigaction(SIGCHLD, &original_child_action_, nullptr);
    ::sigprocmask(SIG_SETMASK, &original_mask_, nullptr);
}

std::string signal_name(int number) {
    switch (number) {
    case SIGINT: return "SIGINT";
    case SIGTERM: return "SIGTERM";
    case SIGQUIT: return "SIGQUIT";
    case SIGHUP: return "SIGHUP";
    case SIGABRT: return "SIGABRT";
    case SIGUSR1: return "SIGUSR1";
    default: return "SIGUSR2";
    }
}

} // namespace gharial::core
