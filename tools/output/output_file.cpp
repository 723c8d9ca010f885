#include "tools/output/output_file.hpp"

#include "core/apc/capture_directory.hpp"
#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "tools/sampler/sampler_source.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

namespace gharial::tools {
namespace {

// The shell has opened what these lead to, perhaps to append.
bool names_a_descriptor(std::string_view path) {
    return path == "/dev/stderr" || path.starts_with("/dev/fd/") || path.starts_with("/proc/self/fd/");
}

} // namespace

bool is_standard_output(std::string_view path) {
    return path == "-" || path == "/dev/stdout" || path == "/dev/fd/1" || path == "/proc/self/fd/1";
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
    struct stat status {};
    if (is_standard_output(path_)) {
        file_ = core::UniqueFd(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
    } else if (names_a_descriptor(path_)) {
        file_ = core::UniqueFd(::open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY));
    } else if (::stat(path_.c_str(), &status) != 0) {
        if (errno != ENOENT || path_.empty() || path_.ends_with('/')) {
            fail(errno);
        }
        if (::lstat(path_.c_str(), &status) == 0) {
            throw core::Error(path_ + " is a link that leads nowhere, so it is not replaced");
        }
        destination_ = path_;
        open_beside_destination();
    } else if (S_ISREG(status.st_mode)) {
        // A rename would not ask whether the file itself may be written.
        const auto real = core::real_path(path_);
        if (!real || ::access(real->c_str(), W_OK) != 0) {
            fail(errno);
        }
        if (core::is_part_of_capture(*real) || SamplerSource::wrote(*real)) {
            throw core::Error(path_ + " is part of a capture, so it is not replaced");
        }
        destination_ = *real;
        open_beside_destination();
    } else {
        file_ = core::UniqueFd(::open(path_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
    }
    if (!file_) {
        fail(errno);
    }
}

OutputFile::~OutputFile() {
    if (!temporary_.empty()) {
        ::unlink(temporary_.c_str());
    }
}

// A file with no name leaves nothing behind even if we are killed. Naming it later takes /proc.
void OutputFile::open_beside_destination() {
    const std::string directory = core::parent_of(destination_);
    if (::access("/proc/self/fd", X_OK) == 0) {
        file_ = core::UniqueFd(::open(directory.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR));
    }
    if (!file_) {
        std::string name = directory + "/.gharial-XXXXXX";
        file_ = core::UniqueFd(::mkostemp(name.data(), O_CLOEXEC));
        if (!file_) {
            fail(errno);
        }
        temporary_ = std::move(name);
    }
}

void OutputFile::write(std::string_view bytes) {
    constexpr std::size_t most_buffered = std::size_t{256} << 10U;
    buffer_ += bytes;
    if (buffer_.size() >= most_buffered) {
        flush();
    }
}

void OutputFile::flush() {
    if (const int error_number = core::write_all(file_.get(), buffer_); error_number != 0) {
        fail(error_number);
    }
    buffer_.clear();
}

void OutputFile::commit() {
    flush();
    if (destination_.empty()) {
        return;
    }
    if (::fsync(file_.get()) != 0 && errno != EINVAL) {
        fail(errno);
    }
    const std::string unnamed = core::formatted("/proc/self/fd/{}", file_.get());
    for (unsigned attempt = 0; temporary_.empty(); ++attempt) {
        std::string name = core::formatted("{}/.gharial-{}-{}", core::parent_of(destination_), ::getpid(), attempt);
        if (::linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0) {
            temporary_ = std::move(name);
        } else if (errno != EEXIST) {
            fail(errno);
        }
    }
    if (::rename(temporary_.c_str(), destination_.c_str()) != 0) {
        fail(errno);
    }
    temporary_.clear();
}

void OutputFile::fail(int error_number) const {
    throw core::system_failure("cannot write " + (path_ == "-" ? "to standard output" : path_), error_number);
}

} // namespace gharial::tools
