#include "tools/capture/spool.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <fcntl.h>

#include <cerrno>
#include <cstdlib>

namespace gharial::tools {
namespace {

core::UniqueFd open_nameless_file() {
    const char* chosen = std::getenv("TMPDIR");
    const std::string folder = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
    std::string path = folder + "/gharial-XXXXXX";
    core::UniqueFd file(::mkostemp(path.data(), O_CLOEXEC));
    if (!file) {
        throw core::system_failure("cannot make a temporary file in " + folder + " (set TMPDIR)", errno);
    }
    ::unlink(path.c_str());
    return file;
}

} // namespace

Spool::Extent Spool::reserve(std::uint64_t size) {
    if (size > capacity - used_) {
        throw core::Error("it would take more than " + core::byte_size_text(capacity) + " of temporary space");
    }
    if (!file_) {
        file_ = open_nameless_file();
    }
    const auto page = static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE));
    return {std::exchange(used_, used_ + (size + page - 1) / page * page), size};
}

void Spool::write(std::uint64_t offset, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t done = ::pwrite(file_.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (done > 0) {
            bytes.remove_prefix(static_cast<std::size_t>(done));
            offset += static_cast<std::uint64_t>(done);
        } else if (done == 0 || errno != EINTR) {
            throw core::system_failure("cannot write a temporary file (set TMPDIR)", done == 0 ? ENOSPC : errno);
        }
    }
}

} // namespace gharial::tools
