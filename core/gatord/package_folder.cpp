#include "core/gatord/package_folder.hpp"

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/base/format.hpp"

#include <gharial/parse.hpp>

namespace gharial::core {

PackageFolder::PackageFolder(std::string package, Console& console)
    : package_(std::move(package)), path_(formatted("gharial-{:x}", now())), console_(console) {
    run({"mkdir", "-m", "700", path_}, package_ + " cannot be recorded without root unless it is debuggable");
}

PackageFolder::~PackageFolder() {
    try {
        if (!is_kept_) {
            run({"rm", "-rf", path_}, formatted("cannot remove {} from the data of {}", path_, package_));
        }
    } catch (const std::exception& error) {
        console_.warn(error.what());
    }
}

std::string PackageFolder::path_of(std::string_view name) const {
    return formatted("{}/{}", path_, name);
}

void PackageFolder::put(std::string_view name, int file) const {
    run({"sh", "-c", R"(cat >"$0" && chmod 700 "$0")", path_of(name)},
        formatted("cannot copy {} to {}", name, package_), {.input = file});
}

void PackageFolder::get(std::string_view name, int file) const {
    run({"cat", path_of(name)}, formatted("cannot copy {} from {}", name, package_), {.output = file});
}

std::string PackageFolder::text_of(std::string_view name) const {
    return run({"cat", path_of(name)}, formatted("cannot read {} from {}", name, package_));
}

std::vector<std::string> PackageFolder::names_under(std::string_view folder) const {
    const std::string listed = run({"ls", "-1A", path_of(folder)}, "cannot list the files of " + package_);
    std::vector<std::string> names;
    for (std::string_view rest = listed; !rest.empty();) {
        // The package writes this list, and must not choose where a file goes.
        if (const std::string_view name = take_line(rest); !name.empty() && name.find('/') == std::string_view::npos) {
            names.emplace_back(name);
        }
    }
    return names;
}

std::string PackageFolder::run(std::vector<std::string> words, const std::string& failure, ProgramFiles files) const {
    words.insert(words.begin(), {"run-as", package_});
    return run_android_program(words, failure, files);
}

} // namespace gharial::core
