#pragma once

#include "core/base/unique_fd.hpp"

#include <string>
#include <string_view>

namespace gharial::tools {

bool is_standard_output(std::string_view path);

/// A file that takes its name only when it is whole, so a failure leaves what was there. Only its owner can read it.
/// Standard output ("-"), a pipe or a device is written in place. No file of a capture is replaced.
/// Each function throws an Error on failure.
class OutputFile {
public:
    /// Make it before the work, so that a bad path fails at once.
    explicit OutputFile(std::string path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    /// Buffered, so small pieces are cheap.
    void write(std::string_view bytes);
    void commit();

    bool is_terminal() const { return ::isatty(file_.get()) != 0; }

private:
    void open_beside_destination();
    void flush();
    [[noreturn]] void fail(int error_number) const;

    std::string path_;
    std::string destination_; ///< with links followed; empty if it is written in place
    std::string temporary_;   ///< empty while the file has no name
    core::UniqueFd file_;
    std::string buffer_;
};

} // namespace gharial::tools
