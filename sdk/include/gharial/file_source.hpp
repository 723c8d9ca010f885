#pragma once

#include <gharial/files.hpp>
#include <gharial/source.hpp>

#include <sys/types.h>

namespace gharial {

/// A number from any path: a file that may be rewritten, replaced or not there yet, a device, a FIFO or a terminal.
/// A small file costs one pread for each value, and an open too once half of the descriptors are taken.
class FileSource : public Source {
public:
    explicit FileSource(std::string path) : path_(std::move(path)) {}

    Reading read(const Host& host, std::uint64_t now, std::span<char> scratch) final;

protected:
    /// Called with a file's text, or with each new line of a stream, newest first, until one gives a value.
    virtual Reading decode(std::string_view text) { return Reading::number_in(text); }

    /// Called before each open, for a file that can move. False says that it is nowhere now.
    virtual bool locate(const Host& /*host*/, std::uint64_t /*now*/, std::string& /*path*/) { return true; }

private:
    enum class Kind {
        file,    ///< read from its start each time
        device,  ///< the same, but it may never end
        records, ///< cannot seek, and each read gives a whole answer
        lines    ///< a FIFO or a terminal: bytes that queue up
    };

    int open(const Host& host, std::uint64_t now);
    bool was_replaced(std::uint64_t now);
    Reading read_from_start(const Host& host, std::uint64_t now, std::span<char> scratch);
    Reading read_record(const Host& host, std::uint64_t now, std::span<char> scratch);
    Reading read_lines(const Host& host, std::span<char> scratch);
    Reading decode_newest_line(std::string_view text);
    Reading fail(std::int64_t result);

    File file_;
    Kind kind_ = Kind::file;
    std::uint64_t next_check_ = 0;
    std::uint64_t check_interval_ = 0;
    dev_t device_ = 0;
    ino_t inode_ = 0;
    std::string path_;
    std::string rooted_path_;
    std::string unfinished_line_;
    bool in_overlong_line_ = false;
};

} // namespace gharial
