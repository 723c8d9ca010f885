#include <gharial/installation/tables.hpp>

#include <dlfcn.h>

#include <array>
#include <climits>
#include <cstdlib>
#include <optional>

namespace gharial::installation {
namespace {

constexpr char dropped_in_by_users[] = "/etc/gharial/events";

/// This code is in PREFIX/lib/gharial/providers/NAME.so, or linked into PREFIX/bin/gharial.
std::optional<std::string> find_prefix() {
    std::array<char, PATH_MAX> file{};
    Dl_info self{};
    const bool is_library = ::dladdr(dropped_in_by_users, &self) != 0 && self.dli_fname != nullptr &&
                            ::realpath(self.dli_fname, file.data()) != nullptr &&
                            std::string_view(file.data()).ends_with(".so");
    if (!is_library && ::realpath("/proc/self/exe", file.data()) == nullptr) {
        return std::nullopt;
    }
    std::string path = file.data();
    for (int levels = is_library ? 4 : 2; levels > 0 && !path.empty(); --levels) {
        path.erase(path.rfind('/'));
    }
    return path;
}

} // namespace

std::vector<std::string> table_folders() {
    if (const auto prefix = find_prefix()) {
        return {*prefix + "/share/gharial/events", dropped_in_by_users};
    }
    return {dropped_in_by_users};
}

} // namespace gharial::installation
