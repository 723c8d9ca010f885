#include "core/provider/confinement.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"

#include <fcntl.h>
#include <grp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

namespace gharial::core {
namespace {

/// On data and not on address space, of which GPU drivers reserve far more than they use.
void limit_memory(std::uint64_t bytes) {
    rlimit limit{};
    ::getrlimit(RLIMIT_DATA, &limit);
    limit.rlim_cur = limit.rlim_max = std::min<rlim_t>(bytes, limit.rlim_max);
    if (::setrlimit(RLIMIT_DATA, &limit) != 0) {
        throw system_failure("cannot limit its memory", errno);
    }
}

void take_identity(const message::Limits& limits) {
    const pid_t host = ::getppid();
    const std::vector<gid_t> groups(limits.groups.begin(), limits.groups.end());
    if (::setgroups(groups.size(), groups.data()) != 0 || ::setresgid(limits.gid, limits.gid, limits.gid) != 0 ||
        ::setresuid(limits.uid, limits.uid, limits.uid) != 0) {
        throw system_failure(formatted("cannot run it as {}, which needs root", limits.user), errno);
    }
    ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    ::prctl(PR_SET_PDEATHSIG, SIGKILL); // a change of user clears it
    if (::getppid() != host) {
        throw Error("the agent has gone");
    }
}

} // namespace

std::string confine(const message::Limits& limits, const std::string& plugin) {
    if (limits.memory_bytes != 0) {
        limit_memory(limits.memory_bytes);
    }
    if (limits.user.empty()) {
        return plugin;
    }
    // The user may be unable to reach the file's directory. If so, this stays open, as the loader's name for it.
    const int file = plugin.starts_with('/') ? ::open(plugin.c_str(), O_RDONLY | O_CLOEXEC) : -1;
    take_identity(limits);
    if (file < 0) {
        return plugin;
    }
    std::string by_descriptor = formatted("/proc/self/fd/{}", file);
    if (::access(plugin.c_str(), R_OK) != 0 && ::access(by_descriptor.c_str(), R_OK) == 0) {
        return by_descriptor;
    }
    ::close(file);
    return plugin;
}

} // namespace gharial::core
