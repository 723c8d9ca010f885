#include "plugins/cpu_pmu/regular_file.hpp"

namespace gharial::cpu {

std::optional<RegularFile> open_regular_file(const Host& host, const std::string& path, int flags) {
    const File place(host, path, O_PATH | flags);
    struct stat facts {};
    // fstat takes an O_PATH descriptor only from Linux 3.6 on.
    if (!place || ::fstatat(place.fd(), "", &facts, AT_EMPTY_PATH) != 0 || !S_ISREG(facts.st_mode)) {
        return std::nullopt;
    }
    File file(host, path_to(place));
    if (!file) {
        return std::nullopt;
    }
    return RegularFile{std::move(file), static_cast<std::uint64_t>(facts.st_size), facts.st_uid, facts.st_nlink};
}

std::string path_to(const File& file) {
    return "/proc/self/fd/" + std::to_string(file.fd());
}

} // namespace gharial::cpu
