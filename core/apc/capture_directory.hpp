#pragma once

#include "core/apc/capture_info.hpp"
#include "core/base/unique_fd.hpp"

namespace gharial::core {

/// A new capture's directory, which only its owner can read. Until `keep`, a failure leaves nothing behind, and an
/// older capture at the path untouched.
class CaptureDirectory {
public:
    enum class IfTaken {
        refuse,
        replace_capture,      ///< unless it holds something that is no part of one
        replace_whole_capture ///< with whatever else is in it, such as images and a viewer's files
    };

    /// Throws Error.
    CaptureDirectory(std::string path, IfTaken if_taken);
    CaptureDirectory(const CaptureDirectory&) = delete;
    CaptureDirectory& operator=(const CaptureDirectory&) = delete;
    ~CaptureDirectory();

    const std::string& path() const { return path_; }
    bool replaces_a_capture() const { return working_path_ != path_; }

    /// Each throws Error.
    void write_documents(const CaptureInfo& info) const;
    void write_file(std::string_view name, std::string_view text) const;
    UniqueFd create_file(std::string_view name) const; ///< which may be binaries/NAME
    /// Each under its base name, in `folder`, or beside the data if that is empty.
    void copy_images(const std::vector<std::string>& paths, std::string_view folder) const;
    void keep();

private:
    std::string path_;
    IfTaken if_taken_;
    std::string working_path_; ///< beside path_ while an older capture is there
    UniqueFd directory_;
    bool is_kept_ = false;
};

enum class CaptureUse { none, recorded, locked };
CaptureUse use_of_capture(const std::string& path);
/// `file` has its links resolved.
bool is_part_of_capture(const std::string& file);
/// Only if it holds nothing but a capture's files, and is not in use. False if it is still there.
bool remove_capture(const std::string& path);

} // namespace gharial::core
