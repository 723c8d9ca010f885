#include "core/record/directory_outlet.hpp"

#include "core/apc/format.hpp"
#include "core/base/files.hpp"
#include "core/base/format.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <set>

namespace gharial::core {
namespace {

void copy_image(const std::string& path, const UniqueFd& copy) {
    const UniqueFd image(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat status {};
    if (!image || ::fstat(image.get(), &status) != 0) {
        throw system_failure("cannot read the image " + path, errno);
    }
    if (!S_ISREG(status.st_mode)) {
        throw Error(formatted("the image {} is not a file", path));
    }
    std::string piece(std::size_t{128} << 10, '\0');
    while (const ssize_t size = ::read(image.get(), piece.data(), piece.size())) {
        if (const int error = size < 0 ? errno : write_all(copy.get(), std::string_view(piece).substr(0, size))) {
            throw system_failure("cannot copy the image " + path, error);
        }
    }
}

} // namespace

DirectoryOutlet::DirectoryOutlet(const Session& session, CaptureDirectory::IfTaken if_taken)
    : directory_(session.output, if_taken), file_(directory_, session.compress) {
    // Streamline looks beside the data. Our own captures keep them apart, so that --force can tell what is whose.
    const std::string folder = session.is_plain ? "" : formatted("{}/", apc::binaries_folder);
    for (const std::string& path : std::set(session.images.begin(), session.images.end())) {
        copy_image(path, directory_.create_file(folder + path.substr(path.rfind('/') + 1)));
    }
}

FrameSink& DirectoryOutlet::open(const CaptureInfo& info) {
    directory_.write_documents(info);
    return file_;
}

void DirectoryOutlet::check_early_end(const std::string& cause) const {
    if (directory_.replaces_a_capture()) {
        throw Error(formatted("{} came before the recording began, so {} is unchanged", cause, directory_.path()));
    }
}

} // namespace gharial::core
