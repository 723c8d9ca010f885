#include "core/rotate/capture_series.hpp"

#include "core/apc/capture_directory.hpp"
#include "core/apc/format.hpp"
#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/format.hpp"

#include <gharial/parse.hpp>

#include <sys/stat.h>

#include <set>

namespace gharial::core {
namespace {

constexpr std::string_view capture_suffix = ".apc";

std::uint64_t bytes_of_files_in(const std::string& folder) {
    std::uint64_t total = 0;
    for (const std::string& name : names_in(folder).value_or(std::vector<std::string>())) {
        if (struct stat status{};
            ::lstat(formatted("{}/{}", folder, name).c_str(), &status) == 0 && S_ISREG(status.st_mode)) {
            total += status.st_size;
        }
    }
    return total;
}

std::string stem_of(std::string_view output) {
    while (output.size() > 1 && output.ends_with('/')) {
        output.remove_suffix(1);
    }
    output.remove_suffix(output.ends_with(capture_suffix) ? capture_suffix.size() : 0);
    return std::string(output);
}

} // namespace

std::uint64_t bytes_in_capture(const std::string& path) {
    return bytes_of_files_in(path) + bytes_of_files_in(formatted("{}/{}", path, apc::binaries_folder));
}

CaptureSeries::CaptureSeries(std::string_view output, bool may_go_on, Console& console)
    : stem_(stem_of(output)), console_(console) {
    const std::string prefix = stem_.substr(stem_.rfind('/') + 1) + "-";
    std::set<std::uint64_t> numbers;
    for (const std::string& name : names_in(parent_of(stem_ + "-")).value_or(std::vector<std::string>())) {
        if (name.starts_with(prefix) && name.ends_with(capture_suffix)) {
            const auto number =
                to_unsigned(name.substr(prefix.size(), name.size() - prefix.size() - capture_suffix.size()));
            // Only our own spelling: NAME-1.apc is a flight recorder's.
            if (number && *number < UINT32_MAX && path_of(*number).ends_with(name)) {
                numbers.insert(*number);
            }
        }
    }
    if (numbers.empty()) {
        return;
    }
    last_number_ = *numbers.rbegin();
    if (is_being_recorded(path_of(last_number_))) {
        throw Error(path_of(last_number_) + " is being recorded now; choose another name with -o");
    }
    if (!may_go_on) {
        throw Error(formatted("{} exists; choose another name with -o, or let --force go on with that series and "
                              "remove its oldest captures under the disk cap",
                              path_of(last_number_)));
    }
    for (const std::uint64_t number : numbers) {
        add(path_of(number));
    }
}

std::string CaptureSeries::path_of(std::uint64_t number) const {
    return formatted("{}-{:06}{}", stem_, number, capture_suffix);
}

std::string CaptureSeries::take_next_path() {
    forget_absent();
    for (struct stat status{};;) {
        if (std::string path = path_of(++last_number_); ::lstat(path.c_str(), &status) != 0) {
            return path;
        }
    }
}

void CaptureSeries::add(std::string path) {
    const std::uint64_t size = bytes_in_capture(path);
    members_.push_back({std::move(path), size});
    bytes_ += size;
}

// An uploader may have taken them away.
void CaptureSeries::forget_absent() {
    std::erase_if(members_, [this](const Member& member) {
        const bool is_absent = ::access(member.path.c_str(), F_OK) != 0;
        bytes_ -= is_absent ? member.bytes : 0;
        return is_absent;
    });
}

void CaptureSeries::shrink_to(std::uint64_t bytes) {
    if (bytes_ > bytes) {
        forget_absent();
    }
    for (; bytes_ > bytes; members_.pop_front()) {
        const Member& oldest = members_.front();
        bytes_ -= oldest.bytes;
        if (!remove_capture(oldest.path)) {
            console_.warn(
                formatted("{} holds other files or cannot be removed, so it stays, outside the disk cap", oldest.path));
        }
    }
}

} // namespace gharial::core
