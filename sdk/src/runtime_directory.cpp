#include <gharial/runtime_directory.hpp>

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <vector>

namespace gharial {
namespace {

bool make_own_directory(const std::string& path) {
    // Others may look in, so that they can reach the server's socket.
    if (::mkdir(path.c_str(), S_IRWXU) == 0) {
        return ::chmod(path.c_str(), S_IRWXU | S_IRGRP | S_IXGRP | S_IROTH | S_IXOTH) == 0;
    }
    struct stat status {};
    if (errno != EEXIST || ::lstat(path.c_str(), &status) != 0) {
        return false;
    }
    errno = EPERM;
    return S_ISDIR(status.st_mode) && status.st_uid == ::geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

std::vector<std::string> runtime_candidates() {
    if (const char* chosen = std::getenv("GHARIAL_RUNTIME_DIR"); chosen != nullptr && *chosen != '\0') {
        return {chosen};
    }
    std::vector<std::string> paths;
    if (::geteuid() == 0) {
        paths.emplace_back("/run/gharial");
    } else if (const char* users = std::getenv("XDG_RUNTIME_DIR"); users != nullptr && *users == '/') {
        paths.push_back(std::string(users) + "/gharial");
    }
    const std::string name = "/gharial-" + std::to_string(::geteuid());
    paths.push_back("/tmp" + name);
    paths.push_back("/data/local/tmp" + name); // Android has neither /run nor /tmp
    return paths;
}

} // namespace

std::optional<std::string> runtime_directory() {
    int first_error = 0;
    for (const std::string& path : runtime_candidates()) {
        if (make_own_directory(path)) {
            return path;
        }
        first_error = first_error != 0 ? first_error : errno;
    }
    errno = first_error;
    return std::nullopt;
}

} // namespace gharial
