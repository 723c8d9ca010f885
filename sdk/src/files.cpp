#include <gharial/files.hpp>
#include <gharial/parse.hpp>

#include <dirent.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <system_error>
#include <utility>

namespace gharial {

File::File(const Host& host, const std::string& path, int flags)
    : File(host, host.system(&gharial_host_system::open, path.c_str(), flags | O_NONBLOCK | O_NOCTTY)) {}

File::File(File&& other) noexcept : host_(other.host_), result_(std::exchange(other.result_, -EBADF)) {}

File& File::operator=(File&& other) noexcept {
    std::swap(host_, other.host_);
    std::swap(result_, other.result_);
    return *this;
}

File::~File() {
    if (result_ >= 0) {
        host_->close(result_);
    }
}

int File::read_all(std::string& text, std::size_t limit) const {
    text.clear();
    if (result_ < 0) {
        return error();
    }
    char piece[16384];
    while (text.size() < limit) {
        const std::int64_t got = host_->system(&gharial_host_system::read, result_, piece,
                                               std::min(sizeof piece, limit - text.size()), text.size());
        if (got > 0) {
            text.append(piece, got);
        } else if (got != -EINTR) {
            return static_cast<int>(-got);
        }
    }
    return 0;
}

std::optional<std::string> read_text(const Host& host, const std::string& path) {
    std::string text;
    if (File(host, path).read_all(text) != 0) {
        return std::nullopt;
    }
    return text;
}

std::optional<std::string> read_line(const Host& host, const std::string& path) {
    const auto text = read_text(host, path);
    if (!text) {
        return std::nullopt;
    }
    std::string_view rest = *text;
    return std::string(trim(take_line(rest)));
}

std::optional<std::int64_t> read_integer(const Host& host, const std::string& path) {
    const auto line = read_line(host, path);
    return line ? to_integer(*line, 0) : std::nullopt;
}

std::optional<std::string> read_link(const Host& host, const std::string& path) {
    char target[PATH_MAX];
    const ssize_t size = ::readlink((std::string(host.root()) + path).c_str(), target, sizeof target);
    if (size < 0) {
        return std::nullopt;
    }
    return std::string(target, size);
}

std::vector<std::string> list_directory(const Host& host, const std::string& path) {
    std::vector<std::string> names;
    if (DIR* directory = ::opendir((std::string(host.root()) + path).c_str())) {
        while (const dirent* entry = ::readdir(directory)) {
            const std::string_view name = entry->d_name;
            if (name != "." && name != "..") {
                names.emplace_back(name);
            }
        }
        ::closedir(directory);
    }
    std::sort(names.begin(), names.end());
    return names;
}

std::string error_text(int error_number) {
    return std::generic_category().message(error_number);
}

} // namespace gharial
