#include "core/apc/capture_directory.hpp"

#include "core/apc/documents.hpp"
#include "core/apc/format.hpp"
#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/format.hpp"

#include <fcntl.h>
#include <ftw.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <set>

namespace gharial::core {
namespace {

bool is_capture_file(std::string_view name) {
    constexpr std::string_view names[] = {"captured.xml",
                                          "counters.xml",
                                          "events.xml",
                                          "session.xml",
                                          "gator-log.txt",
                                          apc::data_file,
                                          apc::compressed_data_file,
                                          apc::binaries_folder};
    return std::find(std::begin(names), std::end(names), name) != std::end(names);
}

/// It follows no link, and leaves alone what is mounted inside.
void remove_tree(const std::string& path) {
    constexpr int open_folders = 16;
    const auto remove_one = [](const char* name, const struct stat* /*status*/, int /*kind*/, FTW* /*place*/) {
        std::remove(name);
        return 0;
    };
    ::nftw(path.c_str(), remove_one, open_folders, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

UniqueFd open_directory(const std::string& path) {
    return UniqueFd(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

void check_replaceable(const std::string& path, CaptureDirectory::IfTaken if_taken) {
    const bool takes_all = if_taken == CaptureDirectory::IfTaken::replace_whole_capture;
    const std::string_view outcome = takes_all ? "so it is not replaced" : "so --force does not replace it";
    const UniqueFd directory = open_directory(path);
    if (!directory && errno != ENOTDIR && errno != ELOOP) {
        throw system_failure("cannot replace " + path, errno);
    }
    const auto names = directory ? names_in(path) : std::nullopt;
    const auto has = [&](std::string_view name) { return std::binary_search(names->begin(), names->end(), name); };
    const bool has_data = names && (has(apc::data_file) || has(apc::compressed_data_file));
    if (!names || (!names->empty() && !has_data)) {
        throw Error(formatted("{} is not a capture, {}", path, outcome));
    }
    const auto other = std::find_if_not(names->begin(), names->end(), is_capture_file);
    if (other != names->end() && !(takes_all && has("events.xml"))) {
        throw Error(formatted("{} holds {}, which is no part of a capture, {}", path, *other, outcome));
    }
    if (const CaptureUse use = use_of_capture(path); use != CaptureUse::none) {
        throw Error(formatted("{} is {}, {}", path,
                              use == CaptureUse::recorded ? "being recorded now" : "locked by another program",
                              outcome));
    }
}

void copy_image(const std::string& path, const UniqueFd& copy) {
    const UniqueFd image(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat status {};
    if (!image || ::fstat(image.get(), &status) != 0) {
        throw system_failure("cannot read the image " + path, errno);
    }
    if (!S_ISREG(status.st_mode)) {
        throw Error(formatted("the image {} is not a file", path));
    }
    std::string piece(std::size_t{128} << 10, '\0');
    while (const ssize_t size = ::read(image.get(), piece.data(), piece.size())) {
        if (const int error = size < 0 ? errno : write_all(copy.get(), std::string_view(piece).substr(0, size))) {
            throw system_failure("cannot copy the image " + path, error);
        }
    }
}

} // namespace

// A recorder's lock is shared, and that of flock(1) is not.
CaptureUse use_of_capture(const std::string& path) {
    const UniqueFd directory = open_directory(path);
    const auto is_refused = [&](int lock) {
        return directory && ::flock(directory.get(), lock | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    };
    return !is_refused(LOCK_EX) ? CaptureUse::none : is_refused(LOCK_SH) ? CaptureUse::locked : CaptureUse::recorded;
}

bool is_part_of_capture(const std::string& file) {
    const auto is_beside = [&](std::string_view name) {
        return ::access(formatted("{}/{}", parent_of(file), name).c_str(), F_OK) == 0;
    };
    return is_capture_file(std::string_view(file).substr(file.rfind('/') + 1)) &&
           (is_beside(apc::data_file) || is_beside(apc::compressed_data_file));
}

bool remove_capture(const std::string& path) {
    try {
        check_replaceable(path, CaptureDirectory::IfTaken::replace_capture);
    } catch (const Error&) {
        return false;
    }
    remove_tree(path);
    return ::access(path.c_str(), F_OK) != 0;
}

CaptureDirectory::CaptureDirectory(std::string path, IfTaken if_taken) : path_(std::move(path)), if_taken_(if_taken) {
    while (path_.size() > 1 && path_.back() == '/') {
        path_.pop_back();
    }
    working_path_ = path_;
    if (::mkdir(path_.c_str(), S_IRWXU) != 0) {
        if (errno != EEXIST) {
            throw system_failure("cannot create the capture " + path_, errno);
        }
        if (if_taken == IfTaken::refuse) {
            throw Error(path_ + " exists; choose another name with -o, or replace a capture with --force");
        }
        check_replaceable(path_, if_taken);
        working_path_ = parent_of(path_) + "/.gharial-XXXXXX";
        if (::mkdtemp(working_path_.data()) == nullptr) {
            throw system_failure("cannot create a capture beside " + path_, errno);
        }
    }
    directory_ = open_directory(working_path_);
    ::flock(directory_.get(), LOCK_SH | LOCK_NB);
}

CaptureDirectory::~CaptureDirectory() {
    if (!is_kept_) {
        remove_tree(working_path_);
    }
}

void CaptureDirectory::write_documents(const CaptureInfo& info) const {
    write_file("events.xml", info.events_xml);
    write_file("counters.xml", counters_xml(info));
    write_file("captured.xml", captured_xml(info));
}

void CaptureDirectory::write_file(std::string_view name, std::string_view text) const {
    if (const int error = write_all(create_file(name).get(), text)) {
        throw system_failure(formatted("cannot write {}/{}", path_, name), error);
    }
}

UniqueFd CaptureDirectory::create_file(std::string_view name) const {
    if (const std::size_t slash = name.find('/'); slash != std::string_view::npos) {
        ::mkdirat(directory_.get(), std::string(name.substr(0, slash)).c_str(), S_IRWXU);
    }
    UniqueFd file(::openat(directory_.get(), std::string(name).c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                           S_IRUSR | S_IWUSR));
    if (!file) {
        throw system_failure(formatted("cannot create {}/{}", path_, name), errno);
    }
    return file;
}

void CaptureDirectory::copy_images(const std::vector<std::string>& paths, std::string_view folder) const {
    for (const std::string& path : std::set(paths.begin(), paths.end())) {
        const std::string name = path.substr(path.rfind('/') + 1);
        copy_image(path, create_file(folder.empty() ? name : formatted("{}/{}", folder, name)));
    }
}

void CaptureDirectory::keep() {
    if (replaces_a_capture()) {
        // A wait for a process may have been long.
        if (::access(path_.c_str(), F_OK) == 0) {
            check_replaceable(path_, if_taken_);
        }
        const std::string aside = working_path_ + ".old";
        if (::rename(path_.c_str(), aside.c_str()) != 0 && errno != ENOENT) {
            throw system_failure("cannot replace " + path_, errno);
        }
        if (::rename(working_path_.c_str(), path_.c_str()) != 0) {
            const int error = errno;
            ::rename(aside.c_str(), path_.c_str());
            throw system_failure("cannot replace " + path_, error);
        }
        remove_tree(aside);
    }
    is_kept_ = true;
}

} // namespace gharial::core
