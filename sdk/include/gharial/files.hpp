#pragma once

// Files, through the host's seam. Paths are the real machine's: --root is added for you.

#include <gharial/host.hpp>

#include <fcntl.h>

#include <cerrno>
#include <optional>
#include <string>
#include <vector>

namespace gharial {

/// A descriptor that the seam gave out.
class File {
public:
    File() = default;
    /// Takes a seam call's result: a descriptor, or minus errno.
    File(const Host& host, int result) : host_(&host), result_(result) {}
    /// Never blocks, so that a FIFO or an idle device cannot hold the provider.
    File(const Host& host, const std::string& path, int flags = O_RDONLY);
    File(File&& other) noexcept;
    File& operator=(File&& other) noexcept;
    ~File();

    explicit operator bool() const { return result_ >= 0; }
    int fd() const { return result_; }
    /// Why it is not open, as an errno value; 0 if it is.
    int error() const { return result_ < 0 ? -result_ : 0; }

    /// Reads from the start until the end or `limit`, reusing the memory of `text`. Returns 0 or an errno value.
    int read_all(std::string& text, std::size_t limit = std::size_t{64} << 20) const;

private:
    const Host* host_ = nullptr;
    int result_ = -EBADF;
};

/// Each gives nothing if the file cannot be read.
std::optional<std::string> read_text(const Host& host, const std::string& path);
std::optional<std::string> read_line(const Host& host, const std::string& path); ///< the first, trimmed
std::optional<std::int64_t> read_integer(const Host& host, const std::string& path);
std::optional<std::string> read_link(const Host& host, const std::string& path);

/// The names in a directory, sorted. Empty if it cannot be read.
std::vector<std::string> list_directory(const Host& host, const std::string& path);

/// "No such file or directory".
std::string error_text(int error_number);

} // namespace gharial
