#include "plugins/annotate/ring_listener.hpp"

#include "sdk/annotate/src/layout.h"

#include <gharial/files.hpp>
#include <gharial/runtime_directory.hpp>

#include <dirent.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <chrono>
#include <cstdio>
#include <memory>

namespace gharial::annotate {
namespace {

/// Calls bind or connect. A path too long for an address is reached through its open folder.
int with_path(int (*call)(int, const sockaddr*, socklen_t), const Handle& socket, const std::string& folder_path,
              const Handle& folder, const std::string& name) {
    sockaddr_un address{.sun_family = AF_UNIX};
    std::string path = folder_path + "/" + name;
    if (path.size() >= sizeof address.sun_path) {
        path = "/proc/self/fd/" + std::to_string(folder.fd()) + "/" + name;
    }
    path.copy(address.sun_path, sizeof address.sun_path - 1);
    return call(socket.fd(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 ? 0 : errno;
}

// A socket of the wrong type tells the living from the dead, and disturbs neither.
void remove_dead_sockets(const std::string& folder_path, const Handle& folder) {
    const Handle probe(::socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(::opendir(folder_path.c_str()), ::closedir);
    while (const dirent* entry = listing ? ::readdir(listing.get()) : nullptr) {
        // One whose recorder was killed while starting has no suffix yet.
        if ((entry->d_type == DT_SOCK || std::string_view(entry->d_name).ends_with(GHARIAL_LINK_SUFFIX)) &&
            with_path(::connect, probe, folder_path, folder, entry->d_name) == ECONNREFUSED) {
            ::unlinkat(folder.fd(), entry->d_name, 0);
        }
    }
}

} // namespace

RingListener::RingListener() {
    const auto parent = runtime_directory();
    if (!parent) {
        throw std::runtime_error("there is no runtime directory: " + error_text(errno));
    }
    folder_path_ = *parent + "/" GHARIAL_LINK_FOLDER;
    // The folder is never removed, since a container may have it mounted.
    if (::mkdir(folder_path_.c_str(), S_IRWXU) == 0) {
        ::chmod(folder_path_.c_str(), S_IRWXU | S_IRGRP | S_IXGRP | S_IROTH | S_IXOTH);
    }
    folder_ = Handle(::open(folder_path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!folder_) {
        throw std::runtime_error("cannot open " + folder_path_ + ": " + error_text(errno));
    }
    remove_dead_sockets(folder_path_, folder_);

    // A program remembers the names that turned it away, so none may come again.
    const std::string name =
        std::to_string(::getpid()) + "-" + std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
    socket_ = Handle(::socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    if (const int error = socket_ ? with_path(::bind, socket_, folder_path_, folder_, name) : errno) {
        throw std::runtime_error("cannot make a socket in " + folder_path_ + ": " + error_text(error));
    }
    name_ = name;
    // Any user's program may be a target.
    ::fchmodat(folder_.fd(), name_.c_str(), S_IRUSR | S_IWUSR | S_IRGRP | S_IWGRP | S_IROTH | S_IWOTH, 0);
    ::listen(socket_.fd(), SOMAXCONN);
}

void RingListener::show() {
    const std::string shown = name_ + GHARIAL_LINK_SUFFIX;
    if (::renameat(folder_.fd(), name_.c_str(), folder_.fd(), shown.c_str()) == 0) {
        name_ = shown;
    }
}

void RingListener::hide() {
    if (!name_.empty()) {
        ::unlinkat(folder_.fd(), std::exchange(name_, {}).c_str(), 0);
    }
}

} // namespace gharial::annotate
