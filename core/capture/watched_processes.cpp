#include "core/capture/watched_processes.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"

#include <poll.h>
#include <sys/syscall.h>

#include <csignal>

namespace gharial::core {
namespace {

bool pid_exists(int pid) {
    return ::kill(pid, 0) == 0 || errno != ESRCH;
}

} // namespace

WatchedProcesses::WatchedProcesses(const std::vector<int>& pids) {
    for (const int pid : pids) {
        if (!pid_exists(pid)) {
            throw Error(formatted("there is no process {}", pid));
        }
        running_.push_back({pid, UniqueFd(static_cast<int>(::syscall(SYS_pidfd_open, pid, 0)))});
    }
}

bool WatchedProcesses::have_all_ended() {
    std::erase_if(running_, [](const Process& process) {
        pollfd ended{process.handle.get(), POLLIN, 0};
        return process.handle ? ::poll(&ended, 1, 0) > 0 : !pid_exists(process.pid);
    });
    return running_.empty();
}

} // namespace gharial::core
