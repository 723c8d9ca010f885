#include "core/provider/child.hpp"

#include "core/base/files.hpp"
#include "core/provider/server.hpp"

#include <fcntl.h>
#include <sys/prctl.h>

#include <csignal>
#include <exception>

namespace gharial::core {

int run_child() {
    // A provider that hangs would never see the channel close.
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (const int fd : {child_channel_fd, child_ring_fd, child_wake_fd}) {
        if (::fcntl(fd, F_SETFD, FD_CLOEXEC) != 0) {
            write_all(STDERR_FILENO, "gharial-isolate: only gharial runs this program\n");
            return 2;
        }
    }
    try {
        SystemCalls calls;
        serve_provider(
            {UniqueFd(child_channel_fd), RingMemory::attach(UniqueFd(child_ring_fd)), UniqueFd(child_wake_fd)}, calls);
    } catch (const std::exception& error) {
        write_all(STDERR_FILENO, std::string("gharial-isolate: ") + error.what() + "\n");
        return 1;
    }
    return 0;
}

} // namespace gharial::core
