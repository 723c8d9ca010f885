#include <gharial/file_source.hpp>

#include <linux/magic.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>

namespace gharial {
namespace {

/// /proc/sys allocates and clears as much as a read asks for, so asking for more than a page costs time.
constexpr std::size_t piece_size = 4096;
constexpr std::size_t longest_line = 4096;
constexpr const char* nothing_new = "had nothing new to read";

/// A look at the path costs as much as the read, so fast polls share one. The kernel's own files fail their reads
/// when they go, and can be replaced only through a link or a mount.
std::uint64_t replacement_check_interval(int fd) {
    struct statfs about {};
    const bool is_kernels =
        ::fstatfs(fd, &about) == 0 && (about.f_type == SYSFS_MAGIC || about.f_type == PROC_SUPER_MAGIC);
    return is_kernels ? 1'000'000'000 : 25'000'000;
}

/// Half of the descriptors are left for the capture's own files and for other providers.
bool may_stay_open(int fd) {
    rlimit limit{};
    return ::getrlimit(RLIMIT_NOFILE, &limit) != 0 || static_cast<rlim_t>(fd) < limit.rlim_cur / 2;
}

std::int64_t read_piece(const Host& host, const File& file, std::span<char> buffer, std::int64_t offset) {
    return host.system(&gharial_host_system::read, file.fd(), buffer.data(), buffer.size(), offset);
}

} // namespace

Reading FileSource::read(const Host& host, std::uint64_t now, std::span<char> scratch) {
    if (!file_ || was_replaced(now)) {
        if (const int error = open(host, now)) {
            return Reading::gap("cannot be opened", error);
        }
        if (kind_ == Kind::file && !may_stay_open(file_.fd())) {
            const Reading reading = read_from_start(host, now, scratch);
            file_ = File();
            return reading;
        }
    }
    switch (kind_) {
    case Kind::lines: return read_lines(host, scratch);
    case Kind::records: return read_record(host, now, scratch);
    default: return read_from_start(host, now, scratch);
    }
}

int FileSource::open(const Host& host, std::uint64_t now) {
    // Closed first, because some devices allow one reader.
    file_ = File();
    if (!locate(host, now, path_)) {
        return ENODEV;
    }
    file_ = File(host, path_);
    if (!file_) {
        return file_.error();
    }
    struct stat about {};
    ::fstat(file_.fd(), &about);
    device_ = about.st_dev;
    inode_ = about.st_ino;
    if (S_ISCHR(about.st_mode)) {
        kind_ = ::isatty(file_.fd()) != 0 ? Kind::lines : Kind::device;
    } else {
        kind_ = S_ISFIFO(about.st_mode) ? Kind::lines : Kind::file;
    }
    rooted_path_.assign(host.root()).append(path_);
    check_interval_ = replacement_check_interval(file_.fd());
    next_check_ = now + check_interval_;
    unfinished_line_.clear();
    in_overlong_line_ = false;
    return 0;
}

bool FileSource::was_replaced(std::uint64_t now) {
    if (now < next_check_) {
        return false;
    }
    next_check_ = now + check_interval_;
    struct stat about {};
    return ::stat(rooted_path_.c_str(), &about) != 0 || about.st_dev != device_ || about.st_ino != inode_;
}

Reading FileSource::read_from_start(const Host& host, std::uint64_t now, std::span<char> scratch) {
    // The kernel fills most of a page before it splits a file, so a short piece is the last, and needs no more reads.
    constexpr std::int64_t short_piece = piece_size / 4;
    const std::size_t limit = kind_ == Kind::device ? piece_size : scratch.size();
    std::size_t size = 0;
    std::int64_t got = 0;
    do {
        got = read_piece(host, file_, scratch.subspan(size, std::min(piece_size, limit - size)), size);
        if (got == -ESPIPE) {
            kind_ = Kind::records;
            return read_record(host, now, scratch);
        }
        if (got < 0) {
            return fail(got);
        }
        size += got;
    } while (got >= short_piece && size < limit);

    std::string_view text(scratch.data(), size);
    if (const std::size_t last_break = size == limit ? text.rfind('\n') : text.npos; last_break != text.npos) {
        // The limit may have cut a number in two.
        text = text.substr(0, last_break + 1);
    }
    return decode(text);
}

Reading FileSource::read_record(const Host& host, std::uint64_t now, std::span<char> scratch) {
    std::int64_t got = read_piece(host, file_, scratch.first(piece_size), -1);
    if (got == 0) {
        // It gives one answer for each open.
        if (const int error = open(host, now)) {
            return Reading::gap("cannot be opened", error);
        }
        kind_ = Kind::records;
        got = read_piece(host, file_, scratch.first(piece_size), -1);
    }
    if (got < 0) {
        return fail(got);
    }
    const std::string_view text(scratch.data(), got);
    const Reading whole = decode(text);
    return whole.has_value() || text.empty() ? whole : decode_newest_line(text);
}

Reading FileSource::read_lines(const Host& host, std::span<char> scratch) {
    std::size_t size = unfinished_line_.copy(scratch.data(), scratch.size());
    std::int64_t got = 1;
    while (got > 0 && size < scratch.size()) {
        got = read_piece(host, file_, scratch.subspan(size), -1);
        size += std::max<std::int64_t>(got, 0);
    }
    if (got < 0 && got != -EAGAIN && got != -EINTR) {
        return fail(got);
    }

    // A writer that closes has finished its line.
    const std::string_view text(scratch.data(), size);
    const bool closed = got == 0;
    std::string_view finished = closed ? text : text.substr(0, text.rfind('\n') + 1);
    const std::string_view rest = text.substr(finished.size());
    if (in_overlong_line_ && (closed || !finished.empty())) {
        finished.remove_prefix(std::min(finished.find('\n'), finished.size()));
        in_overlong_line_ = false;
    }
    in_overlong_line_ = in_overlong_line_ || rest.size() > longest_line;
    unfinished_line_.assign(in_overlong_line_ ? std::string_view() : rest);
    return decode_newest_line(finished);
}

Reading FileSource::decode_newest_line(std::string_view text) {
    Reading reading = Reading::gap(nothing_new);
    while (!text.empty() && !reading.has_value()) {
        const std::size_t start = text.rfind('\n') + 1;
        if (start < text.size()) {
            reading = decode(text.substr(start));
        }
        text = text.substr(0, start == 0 ? 0 : start - 1);
    }
    return reading;
}

Reading FileSource::fail(std::int64_t result) {
    // A descriptor stays dead after its device has come back.
    if (result != -EAGAIN && result != -EINTR) {
        file_ = File();
    }
    return Reading::gap("cannot be read", static_cast<int>(-result));
}

} // namespace gharial
