#pragma once

#include "core/apc/capture_info.hpp"
#include "core/base/unique_fd.hpp"

namespace gharial::core {

/// A new capture's directory, which only its owner can read. Until `keep`, a failure leaves nothing behind, and an
/// older capture at the path untouched.
class CaptureDirectory {
public:
    enum class IfTaken { refuse, replace_capture };

    /// Throws Error.
    CaptureDirectory(std::string path, IfTaken if_taken);
    CaptureDirectory(const CaptureDirectory&) = delete;
    CaptureDirectory& operator=(const CaptureDirectory&) = delete;
    ~CaptureDirectory();

    const std::string& path() const { return path_; }
    bool replaces_a_capture() const { return working_path_ != path_; }

    /// Each throws Error.
    void write_documents(const CaptureInfo& info) const;
    UniqueFd create_file(std::string_view name) const;
    void keep();

private:
    std::string path_;
    std::string working_path_; ///< beside path_ while an older capture is there
    UniqueFd directory_;
    bool is_kept_ = false;
};

} // namespace gharial::core
