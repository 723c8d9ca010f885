#include "core/apc/capture_directory.hpp"

#include "core/apc/documents.hpp"
#include "core/apc/format.hpp"
#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/format.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace gharial::core {
namespace {

bool is_capture_file(std::string_view name) {
    constexpr std::string_view names[] = {
        "captured.xml", "counters.xml",           "events.xml", "session.xml", "gator-log.txt",
        apc::data_file, apc::compressed_data_file};
    return std::find(std::begin(names), std::end(names), name) != std::end(names);
}

/// Only a capture's own files, so that whatever else someone put there stays.
void remove_capture(const std::string& path) {
    for (const std::string& name : names_in(path).value_or(std::vector<std::string>())) {
        if (is_capture_file(name)) {
            ::unlink(formatted("{}/{}", path, name).c_str());
        }
    }
    ::rmdir(path.c_str());
}

UniqueFd open_directory(const std::string& path) {
    return UniqueFd(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

void check_replaceable(const std::string& path) {
    const UniqueFd directory = open_directory(path);
    if (!directory && errno != ENOTDIR && errno != ELOOP) {
        throw system_failure("cannot replace " + path, errno);
    }
    const auto names = directory ? names_in(path) : std::nullopt;
    const auto is_data = [](std::string_view name) { return name.starts_with(apc::data_file); };
    if (!names || (!names->empty() && std::none_of(names->begin(), names->end(), is_data))) {
        throw Error(path + " is not a capture, so --force does not replace it");
    }
    if (const auto other = std::find_if_not(names->begin(), names->end(), is_capture_file); other != names->end()) {
        throw Error(
            formatted("{} holds {}, which is no part of a capture, so --force does not replace it", path, *other));
    }
    if (::flock(directory.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        throw Error(path + " is being recorded now, so --force does not replace it");
    }
}

} // namespace

CaptureDirectory::CaptureDirectory(std::string path, IfTaken if_taken) : path_(std::move(path)) {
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
        check_replaceable(path_);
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
        remove_capture(working_path_);
    }
}

void CaptureDirectory::write_documents(const CaptureInfo& info) const {
    const auto write = [this](std::string_view name, std::string_view text) {
        if (const int error = write_all(create_file(name).get(), text)) {
            throw system_failure(formatted("cannot write {}/{}", path_, name), error);
        }
    };
    write("events.xml", info.events_xml);
    write("counters.xml", counters_xml(info));
    write("captured.xml", captured_xml(info));
}

UniqueFd CaptureDirectory::create_file(std::string_view name) const {
    UniqueFd file(::openat(directory_.get(), std::string(name).c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                           S_IRUSR | S_IWUSR));
    if (!file) {
        throw system_failure(formatted("cannot create {}/{}", path_, name), errno);
    }
    return file;
}

void CaptureDirectory::keep() {
    if (replaces_a_capture()) {
        const std::string aside = working_path_ + ".old";
        if (::rename(path_.c_str(), aside.c_str()) != 0 && errno != ENOENT) {
            throw system_failure("cannot replace " + path_, errno);
        }
        if (::rename(working_path_.c_str(), path_.c_str()) != 0) {
            const int error = errno;
            ::rename(aside.c_str(), path_.c_str());
            throw system_failure("cannot replace " + path_, error);
        }
        remove_capture(aside);
    }
    is_kept_ = true;
}

} // namespace gharial::core
