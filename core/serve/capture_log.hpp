#pragma once

#include "core/base/unique_fd.hpp"

#include <string>

namespace gharial::core {

/// The messages of one capture, as gatord's --capture-log keeps them: in a file, and for whoever gets the capture.
class CaptureLog {
public:
    /// If the file cannot be written, the messages are still kept.
    explicit CaptureLog(const std::string& path);

    void add(std::string_view line);
    const std::string& text() const { return text_; }

private:
    UniqueFd file_;
    std::string text_;
};

} // namespace gharial::core
