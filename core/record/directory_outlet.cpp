#include "core/record/directory_outlet.hpp"

#include "core/apc/format.hpp"
#include "core/base/format.hpp"

namespace gharial::core {

DirectoryOutlet::DirectoryOutlet(const Session& session, CaptureDirectory::IfTaken if_taken)
    : directory_(session.output, if_taken), file_(directory_, session.compress) {
    // Streamline looks beside the data. Our own captures keep them apart, so that --force can tell what is whose.
    directory_.copy_images(session.images, session.is_plain ? "" : apc::binaries_folder);
}

DataFile& DirectoryOutlet::open(const CaptureInfo& info) {
    directory_.write_documents(info);
    return file_;
}

void DirectoryOutlet::check_early_end(const std::string& cause) const {
    if (directory_.replaces_a_capture()) {
        throw Error(formatted("{} came before the recording began, so {} is unchanged", cause, directory_.path()));
    }
}

} // namespace gharial::core
