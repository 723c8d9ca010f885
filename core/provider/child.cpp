#include "core/provider/child.hpp"

#include "core/base/files.hpp"
#include "core/provider/server.hpp"

#include <fcntl.h>
#include <sys/prctl.h>

#include <csignal>
#include <exception>

namespace gharial::core {
namespace {

/// A service manager or `pkill gharial` signals every process, and the host then stops this one in order. Unlike
/// blocking or ignoring them, a handler does not pass to programs that the provider runs.
void outlive_signals_meant_for_the_host() {
    struct sigaction nothing {};
    nothing.sa_handler = [](int /*number*/) {};
    nothing.sa_flags = SA_RESTART;
    for (const int number : {SIGINT, SIGTERM, SIGQUIT, SIGHUP, SIGUSR1, SIGUSR2, SIGPIPE}) {
        ::sigaction(number, &nothing, nullptr);
    }
    sigset_t none;
    ::sigemptyset(&none);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
}

/// When the machine runs out of memory, a plugin that leaks should go before the agent or the user's program does.
void volunteer_for_the_oom_killer() {
    if (const UniqueFd score(::open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC)); score) {
        write_all(score.get(), "500");
    }
}

} // namespace

int run_child() {
    // A provider that hangs would never see the channel close.
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    outlive_signals_meant_for_the_host();
    for (const int fd : {child_channel_fd, child_ring_fd, child_wake_fd}) {
        if (::fcntl(fd, F_SETFD, FD_CLOEXEC) != 0) {
            write_all(STDERR_FILENO, "gharial-isolate: only gharial runs this program\n");
            return 2;
        }
    }
    volunteer_for_the_oom_killer();
    try {
        serve_provider(
            {UniqueFd(child_channel_fd), RingMemory::attach(UniqueFd(child_ring_fd)), UniqueFd(child_wake_fd)},
            std::make_shared<SystemCalls>());
    } catch (const std::exception& error) {
        write_all(STDERR_FILENO, std::string("gharial-isolate: ") + error.what() + "\n");
        return 1;
    }
    return 0;
}

} // namespace gharial::core
