#include "core/rotate/capture_series.hpp"

#include "core/apc/capture_directory.hpp"
#include "core/apc/format.hpp"
#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/format.hpp"

#include <gharial/parse.hpp>

#include <sys/stat.h>

#include <algorithm>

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

CaptureSeries::CaptureSeries(std::string_view output, const std::vector<std::string>& images, bool may_go_on,
                             Console& console)
    : stem_(stem_of(output)), console_(console) {
    for (const std::string& image : images) {
        image_names_.insert(image.substr(image.rfind('/') + 1));
    }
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
    if (use_of_capture(path_of(last_number_)) == CaptureUse::recorded) {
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

bool CaptureSeries::holds_other_binaries(const std::string& path) const {
    const auto names = names_in(formatted("{}/{}", path, apc::binaries_folder)).value_or(std::vector<std::string>());
    return !std::includes(image_names_.begin(), image_names_.end(), names.begin(), names.end());
}

bool CaptureSeries::shrink_to(std::uint64_t bytes) {
    if (bytes_ > bytes) {
        forget_absent();
    }
    for (auto oldest = members_.begin(); bytes_ > bytes && oldest != members_.end();) {
        const bool is_removed = !holds_other_binaries(oldest->path) && remove_capture(oldest->path);
        if (!is_removed && use_of_capture(oldest->path) != CaptureUse::none) {
            ++oldest; // an uploader has it, so it goes another time
            continue;
        }
        if (!is_removed) {
            console_.warn(formatted("{} holds other files or cannot be removed, so it stays, outside the disk cap",
                                    oldest->path));
        }
        bytes_ -= oldest->bytes;
        oldest = members_.erase(oldest);
    }
    return bytes_ <= bytes;
}

} // namespace gharial::core
