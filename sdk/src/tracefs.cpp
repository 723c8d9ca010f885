#include <gharial/files.hpp>
#include <gharial/tracefs.hpp>

#include <sched.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <thread>
#include <utility>

namespace gharial {
namespace {

constexpr const char* tracefs_point = "/sys/kernel/tracing";
constexpr const char* debugfs_point = "/sys/kernel/debug";
constexpr const char* tracefs_in_debugfs = "/sys/kernel/debug/tracing";

bool holds_trace_events(const std::string& directory) {
    return ::faccessat(AT_FDCWD, (directory + "/events/header_page").c_str(), R_OK, 0) == 0;
}

bool file_mentions(const std::string& path, std::string_view words) {
    const int fd = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    std::string text;
    char piece[4096];
    for (ssize_t size = 0; fd >= 0 && (size = ::read(fd, piece, sizeof piece)) > 0;) {
        text.append(piece, size);
    }
    if (fd >= 0) {
        ::close(fd);
    }
    return text.find(words) != std::string::npos;
}

/// Linux 5.2 and later. Returns a descriptor, or minus errno.
int mount_detached() {
    // Older C libraries lack these. The numbers are the same on every architecture that we build for.
    constexpr long fsopen_call = 430;
    constexpr long fsconfig_call = 431;
    constexpr long fsmount_call = 432;
    constexpr unsigned close_on_exec = 1;
    constexpr unsigned create_command = 6;
    const int context = static_cast<int>(::syscall(fsopen_call, "tracefs", close_on_exec));
    if (context < 0) {
        return -errno;
    }
    const long mount = ::syscall(fsconfig_call, context, create_command, nullptr, nullptr, 0) == 0
                           ? ::syscall(fsmount_call, context, close_on_exec, 0)
                           : -1;
    const int result = mount < 0 ? -errno : static_cast<int>(mount);
    ::close(context);
    return result;
}

/// A thread takes a mount namespace of its own, which ends with it. An open directory keeps its mount alive.
int mount_in_passing_namespace() {
    int result = -ENODEV;
    std::thread([&result] {
        if (::unshare(CLONE_NEWNS) != 0 || ::mount(nullptr, "/sys", nullptr, MS_REC | MS_PRIVATE, nullptr) != 0) {
            result = -errno;
            return;
        }
        const char* directory = tracefs_point;
        if (::mount("nodev", tracefs_point, "tracefs", 0, nullptr) != 0) {
            directory = tracefs_in_debugfs; // before Linux 4.1
            if (::mount("nodev", debugfs_point, "debugfs", 0, nullptr) != 0) {
                result = -errno;
                return;
            }
        }
        const int fd = ::open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        result = fd < 0 ? -errno : fd;
    }).join();
    return result;
}

} // namespace

Tracefs::Tracefs(std::string_view root) {
    const char* denied = nullptr;
    for (const char* point : {tracefs_point, tracefs_in_debugfs}) {
        if (holds_trace_events(std::string(root) + point)) {
            path_ = point;
            return;
        }
        if ((errno == EACCES || errno == EPERM) && denied == nullptr) {
            denied = point;
        }
    }
    int result = 0;
    if (root.empty() && ::geteuid() == 0) {
        result = mount_detached();
        if (result == -ENOSYS || result == -ENODEV) {
            result = mount_in_passing_namespace();
        }
        if (result >= 0) {
            const std::string path = "/proc/self/fd/" + std::to_string(result);
            if (holds_trace_events(path)) {
                mount_ = result;
                path_ = path;
                return;
            }
            const int error = errno;
            ::close(result);
            result = -error;
        }
    }
    explain(std::string(root), denied, -result);
}

void Tracefs::explain(const std::string& root, const char* denied, int mount_error) {
    const bool is_built_in = file_mentions(root + "/proc/filesystems", "\ttracefs\n");
    if (denied != nullptr && (!is_built_in || file_mentions(root + "/proc/mounts", " tracefs "))) {
        problem_ = std::string(denied) + " cannot be read: " + error_text(EACCES);
        fix_ = "run as root, or as root: mount -o remount,mode=750,gid=" + std::to_string(::getgid()) + " " + denied;
    } else if (is_built_in && mount_error != 0) {
        problem_ = "tracefs is not mounted, and mounting it failed: " + error_text(mount_error);
        fix_ = "give this container CAP_SYS_ADMIN, or bind the host's /sys/kernel/tracing into it";
    } else if (is_built_in) {
        problem_ = "the kernel has tracefs, but it is not mounted";
        fix_ = "run as root, or as root: mount -t tracefs nodev /sys/kernel/tracing";
    } else {
        problem_ = "this kernel shows no tracing directory, so there are no kernel events";
        fix_ = "build it with CONFIG_FTRACE=y; before Linux 4.1, mount -t debugfs nodev /sys/kernel/debug";
    }
}

Tracefs::Tracefs(Tracefs&& other) noexcept {
    *this = std::move(other);
}

Tracefs& Tracefs::operator=(Tracefs&& other) noexcept {
    path_.swap(other.path_);
    problem_.swap(other.problem_);
    fix_.swap(other.fix_);
    std::swap(mount_, other.mount_);
    return *this;
}

Tracefs::~Tracefs() {
    if (mount_ >= 0) {
        ::close(mount_);
    }
}

} // namespace gharial
