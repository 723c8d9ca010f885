#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "core/doctor/checks.hpp"

#include <fcntl.h>

#include <cstring>

namespace gharial::core {

Check check_tracefs(const std::string& root) {
    const auto limited = [](std::string finding, std::string fix) {
        return Check{"tracefs", Check::Result::limited, std::move(finding), std::move(fix)};
    };
    std::optional<Check> denied;
    for (const char* path : {"/sys/kernel/tracing", "/sys/kernel/debug/tracing"}) {
        const std::string events = root + path + "/events";
        if (read_kernel_file(events + "/header_page")) {
            // Opening it changes nothing, and a read-only mount or a locked-down kernel refuses it.
            if (!UniqueFd(::open((events + "/enable").c_str(), O_WRONLY | O_CLOEXEC))) {
                const int error = errno;
                return limited(
                    formatted("{} can be read, but events cannot be enabled: {}", path, std::strerror(error)),
                    error == EROFS ? formatted("mount -o remount,rw {}", path) : "run as root");
            }
            return {"tracefs", Check::Result::passed, formatted("{} can be read and written", path)};
        }
        if ((errno == EACCES || errno == EPERM) && !denied) {
            denied =
                limited(formatted("{} cannot be read: {}", path, std::strerror(errno)),
                        formatted("run as root, or as root: mount -o remount,mode=750,gid={} {}", ::getgid(), path));
        }
    }
    const auto lists = [&root](const char* file, const char* word) {
        return read_kernel_file(root + file).value_or("").find(word) != std::string::npos;
    };
    const bool is_built_in = lists("/proc/filesystems", "\ttracefs\n");
    if (denied && (!is_built_in || lists("/proc/mounts", " tracefs "))) {
        return *denied;
    }
    if (is_built_in) {
        return limited("the kernel has it, but it is not mounted",
                       "as root: mount -t tracefs nodev /sys/kernel/tracing");
    }
    return limited("this kernel shows no tracing directory, so there are no kernel events",
                   "build it with CONFIG_FTRACE=y; before Linux 4.1, mount -t debugfs nodev /sys/kernel/debug");
}

} // namespace gharial::core
