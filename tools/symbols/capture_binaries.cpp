#include "tools/symbols/capture_binaries.hpp"

#include "core/apc/format.hpp"
#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "tools/capture/build_id.hpp"
#include "tools/symbols/elf_file.hpp"

namespace gharial::tools {
namespace {

std::string_view id_key(std::string_view build_id) {
    return build_id.substr(0, longest_recorded_build_id);
}

/// FNV-1a, which is the same in every build.
std::string name_by_path(std::string_view path) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char letter : path) {
        hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
    }
    return core::formatted("path-{:016x}", hash);
}

} // namespace

std::string path_on_disk(const MappedFile& file) {
    constexpr std::string_view suffix = " (deleted)";
    return file.path.substr(0, file.path.size() - (file.path.ends_with(suffix) ? suffix.size() : 0));
}

std::string fetched_name(const MappedFile& file) {
    return file.build_id.empty() ? name_by_path(file.path) : hexadecimal(id_key(file.build_id));
}

CaptureBinaries::CaptureBinaries(std::string directory) : directory_(std::move(directory)) {
    for (const std::string& folder : {core::formatted("{}/{}", directory_, apc::binaries_folder), directory_}) {
        for (const std::string& name : core::names_in(folder).value_or(std::vector<std::string>())) {
            std::string path = core::formatted("{}/{}", folder, name);
            if (const auto file = ElfFile::open(path); file && !file->build_id().empty()) {
                by_id_.emplace(id_key(file->build_id()), std::move(path));
            }
        }
    }
}

std::vector<std::string> CaptureBinaries::places_of(const std::string& path, std::string_view build_id) const {
    std::vector<std::string> places;
    for (auto [entry, end] = by_id_.equal_range(id_key(build_id)); entry != end; ++entry) {
        places.push_back(entry->second);
    }
    const std::string name = path.substr(path.rfind('/') + 1);
    places.push_back(core::formatted("{}/{}/{}", directory_, apc::binaries_folder, name_by_path(path)));
    places.push_back(core::formatted("{}/{}/{}", directory_, apc::binaries_folder, name));
    places.push_back(core::formatted("{}/{}", directory_, name));
    return places;
}

} // namespace gharial::tools
