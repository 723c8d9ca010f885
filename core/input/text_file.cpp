#include "core/input/text_file.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/base/unique_fd.hpp"
#include "core/input/encoding.hpp"

#include <gharial/parse.hpp>

#include <fcntl.h>

#include <cerrno>

namespace gharial::core {
namespace {

[[noreturn]] void refuse_unreadable(const Origin& file, int error_number) {
    if (error_number == EISDIR) {
        throw Error(file, "this is a directory; name a file");
    }
    throw Error(file, system_failure("cannot read the file", error_number).what());
}

/// Reads to the end instead of asking for the size, which pipes and devices do not have.
std::string read_bytes(const std::string& path, const Origin& file) {
    const UniqueFd fd(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY));
    if (!fd) {
        refuse_unreadable(file, errno);
    }
    std::string bytes;
    std::string piece(std::size_t{64} << 10, '\0');
    while (bytes.size() <= largest_user_file) {
        const ssize_t size = ::read(fd.get(), piece.data(), piece.size());
        if (size == 0) {
            return bytes;
        }
        if (size > 0) {
            bytes.append(piece, 0, size);
        } else if (errno != EINTR) {
            refuse_unreadable(file, errno);
        }
    }
    throw Error(file, formatted("the file is larger than the limit of {} MiB", largest_user_file >> 20));
}

} // namespace

std::string read_text_file(const std::string& path) {
    if (path.empty()) {
        throw Error("a file's name is empty");
    }
    const Origin file{printable(path)};
    std::string text = decode_text(read_bytes(path, file), file.source);
    if (trim(text).empty()) {
        throw Error(file, "the file is empty");
    }
    return text;
}

} // namespace gharial::core
