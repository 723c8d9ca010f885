#include "plugins/ftrace/meeting_place.hpp"

#include <gharial/runtime_directory.hpp>

#include <dirent.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace gharial::ftrace {
namespace {

constexpr std::string_view life_suffix = ".alive";

/// Empty if there is no runtime directory.
std::string meeting_path(const Host& host) {
    const auto runtime = runtime_directory();
    if (!runtime) {
        return {};
    }
    // What was changed under one root must not be put back under another.
    const std::string root =
        host.root().empty() ? "" : "-" + std::to_string(std::hash<std::string_view>()(host.root()));
    return *runtime + "/ftrace" + root;
}

Words captures_in(const std::string& path) {
    Words names;
    if (DIR* directory = ::opendir(path.c_str())) {
        while (const dirent* entry = ::readdir(directory)) {
            if (const std::string_view file = entry->d_name; file.ends_with(life_suffix)) {
                names.emplace_back(file.substr(0, file.size() - life_suffix.size()));
            }
        }
        ::closedir(directory);
    }
    return names;
}

bool has_died(const std::string& path, const std::string& capture) {
    const OwnFile file(path + "/" + capture + std::string(life_suffix), O_RDONLY);
    return file && ::flock(file.fd(), LOCK_SH | LOCK_NB) == 0;
}

} // namespace

OwnFile::OwnFile(const std::string& path, int flags)
    : fd_(::open(path.c_str(), flags | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR)) {}

OwnFile& OwnFile::operator=(OwnFile&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
}

OwnFile::~OwnFile() {
    if (fd_ >= 0) {
        ::close(fd_);
    }
}

std::uint64_t OwnFile::size() const {
    struct stat status {};
    return ::fstat(fd_, &status) == 0 ? status.st_size : 0;
}

std::string OwnFile::read_all() const {
    std::string bytes(size(), '\0');
    bytes.resize(std::max<ssize_t>(::pread(fd_, bytes.data(), bytes.size(), 0), 0));
    return bytes;
}

bool OwnFile::append(std::string_view bytes) const {
    const std::uint64_t end = size();
    if (::pwrite(fd_, bytes.data(), bytes.size(), static_cast<off_t>(end)) == static_cast<ssize_t>(bytes.size())) {
        return true;
    }
    cut_to(end);
    return false;
}

void OwnFile::cut_to(std::uint64_t size) const {
    while (::ftruncate(fd_, static_cast<off_t>(size)) != 0 && errno == EINTR) {
    }
}

MeetingPlace::MeetingPlace(const Host& host)
    : path_(meeting_path(host)), name_(std::to_string(::getpid()) + "_" +
                                       std::to_string(host.now() % 1'000'000'000)) { // pids repeat in containers
    if (exists()) {
        ::mkdir(path_.c_str(), S_IRWXU);
        turn_lock_ = open("lock", O_RDWR | O_CREAT);
    }
    if (!turn_lock_) {
        host.warn("there is no directory in which to note changes to the kernel (" + error_text(errno) +
                  "), so they stay if this capture is killed; set GHARIAL_RUNTIME_DIR");
        path_.clear();
    }
}

bool MeetingPlace::has_leftovers(const Host& host) {
    const std::string path = meeting_path(host);
    const Words captures = captures_in(path);
    return std::any_of(captures.begin(), captures.end(), [&](const auto& name) { return has_died(path, name); });
}

MeetingPlace::Turn::Turn(MeetingPlace& place, int patience_ms) : place_(place) {
    if (place.turn_depth_ == 0 && place.exists()) {
        for (int waited = 0; ::flock(place.turn_lock_.fd(), LOCK_EX | LOCK_NB) != 0; ++waited) {
            if (waited >= patience_ms) {
                throw Busy("another capture holds " + place.path_ + "/lock; it may have been stopped");
            }
            ::usleep(1000);
        }
        ++place.turn_number_;
    }
    ++place.turn_depth_;
}

MeetingPlace::Turn::~Turn() {
    if (--place_.turn_depth_ == 0 && place_.exists()) {
        ::flock(place_.turn_lock_.fd(), LOCK_UN);
    }
}

void MeetingPlace::arrive() {
    life_lock_ = open(name_ + std::string(life_suffix), O_RDWR | O_CREAT);
    if (exists() && ::flock(life_lock_.fd(), LOCK_EX) != 0) {
        throw std::runtime_error("cannot make a locked file in " + path_);
    }
}

void MeetingPlace::depart() {
    remove_files_of(name_);
    life_lock_ = {};
}

Words MeetingPlace::others() const {
    Words names = captures_in(path_);
    std::erase_if(names, [this](const std::string& capture) {
        const bool is_dead = capture != name_ && has_died(path_, capture);
        if (is_dead) {
            remove_files_of(capture);
        }
        return is_dead || capture == name_;
    });
    return names;
}

OwnFile MeetingPlace::open(const std::string& file, int flags) const {
    return exists() ? OwnFile(path_ + "/" + file, flags) : OwnFile();
}

void MeetingPlace::replace(const std::string& file, std::string_view bytes) const {
    if (open("next", O_WRONLY | O_CREAT | O_TRUNC).append(bytes)) {
        std::rename((path_ + "/next").c_str(), (path_ + "/" + file).c_str());
    }
}

void MeetingPlace::remove_files_of(const std::string& capture) const {
    if (exists()) {
        ::unlink((path_ + "/" + capture + spool_suffix).c_str());
        ::unlink((path_ + "/" + capture + std::string(life_suffix)).c_str());
    }
}

} // namespace gharial::ftrace
