#include "core/host/trust.hpp"

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/format.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace gharial::core {
namespace {

struct stat status_of(const std::string& path) {
    struct stat status {};
    if (::lstat(path.c_str(), &status) != 0) {
        throw system_failure("cannot load " + path, errno);
    }
    return status;
}

std::string resolved(const std::string& path) {
    const auto real = real_path(path);
    if (!real) {
        throw system_failure("cannot load " + path, errno);
    }
    return *real;
}

class Trust {
public:
    explicit Trust(const std::string& agent) {
        for (std::string path = agent;; path = parent_of(path)) {
            const struct stat status = status_of(path);
            owners_.push_back(status.st_uid);
            above_agent_.push_back(parent_of(path));
            if ((status.st_mode & (S_IWGRP | S_ISVTX)) == S_IWGRP) {
                groups_.push_back(status.st_gid);
            }
            if (path == "/") {
                break;
            }
        }
    }

    /// Checks `path`, and every directory above it that is not above the agent too.
    void check(std::string path) const {
        for (; std::find(above_agent_.begin(), above_agent_.end(), path) == above_agent_.end();
             path = parent_of(path)) {
            check_one(path);
        }
    }

private:
    void check_one(const std::string& path) const {
        constexpr std::string_view refusal = "not loaded, because another user could have replaced it";
        const struct stat status = status_of(path);
        if (std::find(owners_.begin(), owners_.end(), status.st_uid) == owners_.end()) {
            throw Error(
                formatted("{}: {} belongs to user {}; give it to root with chown", refusal, path, status.st_uid));
        }
        // In a sticky directory only an entry's owner can replace it. A link's mode means nothing.
        if (S_ISLNK(status.st_mode) || (S_ISDIR(status.st_mode) && (status.st_mode & S_ISVTX) != 0)) {
            return;
        }
        const bool is_open_to_group = (status.st_mode & S_IWGRP) != 0 &&
                                      std::find(groups_.begin(), groups_.end(), status.st_gid) == groups_.end();
        if (is_open_to_group || (status.st_mode & S_IWOTH) != 0) {
            throw Error(formatted("{}: others can write to {}; stop that with chmod go-w", refusal, path));
        }
    }

    std::vector<uid_t> owners_{0, ::geteuid()};
    std::vector<gid_t> groups_;
    std::vector<std::string> above_agent_;
};

} // namespace

std::string trusted_plugin_path(const std::string& path, const std::string& agent) {
    const Trust trust(agent);
    const std::string directory = resolved(parent_of(path));
    std::string target = resolved(path);
    trust.check((directory == "/" ? "" : directory) + path.substr(path.rfind('/')));
    trust.check(target);
    if (!S_ISREG(status_of(target).st_mode)) {
        throw Error(formatted("cannot load {}: it is not a regular file", path));
    }
    return target;
}

} // namespace gharial::core
