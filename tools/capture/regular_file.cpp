#include "tools/capture/regular_file.hpp"

#include "core/base/error.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>

namespace gharial::tools {

RegularFile::RegularFile(std::string path) : path_(std::move(path)) {
    struct stat status {};
    if (::stat(path_.c_str(), &status) != 0) {
        throw core::system_failure("cannot open " + path_, errno);
    }
    if (S_ISREG(status.st_mode)) {
        // The flags, and the second look, are for a path that changed in between.
        fd_ = core::UniqueFd(::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
        if (!fd_ || ::fstat(fd_.get(), &status) != 0) {
            throw core::system_failure("cannot open " + path_, errno);
        }
    }
    if (!S_ISREG(status.st_mode)) {
        throw core::Error(path_ + " is not a regular file");
    }
    size_ = static_cast<std::uint64_t>(status.st_size);
}

std::size_t RegularFile::read(std::uint64_t offset, std::span<char> into) const {
    const auto wanted = static_cast<std::size_t>(std::min<std::uint64_t>(into.size(), size_ - std::min(offset, size_)));
    std::size_t done = 0;
    while (done < wanted) {
        const ssize_t got = ::pread(fd_.get(), into.data() + done, wanted - done, static_cast<off_t>(offset + done));
        if (got == 0) {
            break;
        }
        if (got < 0 && errno != EINTR) {
            throw core::system_failure("cannot read " + path_, errno);
        }
        done += static_cast<std::size_t>(std::max<ssize_t>(got, 0));
    }
    return done;
}

} // namespace gharial::tools
