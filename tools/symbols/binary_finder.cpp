#include "tools/symbols/binary_finder.hpp"

#include "core/base/format.hpp"
#include "tools/symbols/elf_file.hpp"
#include "tools/symbols/local_vdso.hpp"

#include <gharial/parse.hpp>

#include <algorithm>
#include <array>

namespace gharial::tools {
namespace {

constexpr std::string_view deleted_suffix = " (deleted)";

std::string hexadecimal(std::string_view bytes) {
    std::string text;
    for (const char byte : bytes) {
        text += core::formatted("{:02x}", static_cast<unsigned char>(byte));
    }
    return text;
}

// perf keeps at most 20 bytes of an id.
bool same_build_id(std::string_view recorded, std::string_view actual) {
    return recorded == actual || (recorded.size() == 20 && actual.starts_with(recorded));
}

/// False only if `uname` names an architecture that we know, and the file is for another.
bool could_run_on(std::string_view uname, std::uint16_t machine) {
    struct Architecture {
        std::string_view prefix;
        std::uint16_t native;
        std::uint16_t compatible;
    };
    constexpr std::array<Architecture, 5> architectures{{{"x86_64", EM_X86_64, EM_386},
                                                         {"i686", EM_386, EM_X86_64},
                                                         {"aarch64", EM_AARCH64, EM_ARM},
                                                         {"armv", EM_ARM, EM_AARCH64},
                                                         {"riscv", EM_RISCV, EM_RISCV}}};
    std::string_view name;
    while (!uname.empty()) {
        const std::string_view word = take_word(uname);
        name = word.empty() || word == "GNU/Linux" ? name : word;
    }
    return std::none_of(architectures.begin(), architectures.end(), [&](const Architecture& known) {
        return name.starts_with(known.prefix) && machine != known.native && machine != known.compatible;
    });
}

std::string folder_of(const std::string& path) {
    return path.substr(0, path.rfind('/') + 1);
}

bool has_symbol_table(const ElfFile& file) {
    return std::any_of(file.sections().begin(), file.sections().end(),
                       [](const ElfFile::Section& section) { return section.header.sh_type == SHT_SYMTAB; });
}

} // namespace

BinaryFinder::BinaryFinder(SymbolPaths paths, Target target)
    : paths_(std::move(paths)), target_(std::move(target)), debug_roots_(paths_.debug_directories) {
    if (!paths_.sysroot.empty()) {
        debug_roots_.push_back(paths_.sysroot + "/usr/lib/debug");
    }
    debug_roots_.emplace_back("/usr/lib/debug");
}

std::vector<std::string> BinaryFinder::places_by_id(std::string_view build_id) const {
    std::vector<std::string> places;
    if (build_id.size() < 2) {
        return places;
    }
    const std::string id = hexadecimal(build_id);
    for (const std::string& root : debug_roots_) {
        for (const char* suffix : {"", ".debug"}) {
            places.push_back(core::formatted("{}/.build-id/{}/{}{}", root, id.substr(0, 2), id.substr(2), suffix));
        }
    }
    return places;
}

std::vector<std::string> BinaryFinder::places_of(const std::string& path, std::string_view build_id) const {
    const std::string name = path.substr(path.rfind('/') + 1);
    std::vector<std::string> places{target_.capture_directory + "/" + name, paths_.sysroot + path};
    for (const std::string& directory : paths_.debug_directories) {
        places.push_back(directory + path);
        places.push_back(core::formatted("{}/{}", directory, name));
        places.push_back(core::formatted("{}/{}.debug", directory, name));
    }
    const std::vector<std::string> by_id = places_by_id(build_id);
    places.insert(places.end(), by_id.begin(), by_id.end());
    return places;
}

std::string BinaryFinder::objection(const ElfFile& candidate, const MappedFile& wanted) const {
    if (!wanted.build_id.empty()) {
        if (same_build_id(wanted.build_id, candidate.build_id())) {
            return {};
        }
        return core::formatted("has build id {}, and the capture has {}",
                               candidate.build_id().empty() ? "none" : hexadecimal(candidate.build_id()),
                               hexadecimal(wanted.build_id));
    }
    if (wanted.path.ends_with(deleted_suffix)) {
        return "replaced the file that ran, and the capture has no build id to compare";
    }
    return could_run_on(target_.uname, candidate.machine()) ? "" : "is for another architecture";
}

BinaryFinder::Found BinaryFinder::find(const MappedFile& file) const {
    const std::size_t suffix_size = file.path.ends_with(deleted_suffix) ? deleted_suffix.size() : 0;
    const std::string path = file.path.substr(0, file.path.size() - suffix_size);
    Found found;
    for (const std::string& place : places_of(path, file.build_id)) {
        std::unique_ptr<ElfFile> candidate = ElfFile::open(place);
        if (!candidate) {
            continue;
        }
        if (const std::string reason = objection(*candidate, file); !reason.empty()) {
            found.problem = found.problem.empty() ? core::formatted("{} {}", place, reason) : found.problem;
        } else if (candidate->has_code()) {
            std::unique_ptr<ElfFile> debug = find_debug_file(*candidate, place, path);
            return {.code = std::move(candidate), .debug = std::move(debug)};
        } else if (!found.debug) {
            found.debug = std::move(candidate);
        }
    }
    if (found.debug) {
        found.problem.clear();
    } else if (found.problem.empty()) {
        found.problem = "no such ELF file is here";
    }
    return found;
}

std::unique_ptr<ElfFile> BinaryFinder::find_debug_file(const ElfFile& code, const std::string& place,
                                                       const std::string& path) const {
    if (has_symbol_table(code)) {
        return nullptr;
    }
    std::vector<std::string> places = places_of(path, code.build_id());
    const auto link = code.debug_link();
    if (link) {
        places.push_back(folder_of(place) + link->name);
        places.push_back(folder_of(place) + ".debug/" + link->name);
        for (const std::string& root : debug_roots_) {
            places.push_back(root + folder_of(path) + link->name);
            places.push_back(root + "/" + link->name);
        }
    }
    for (const std::string& candidate_place : places) {
        std::unique_ptr<ElfFile> candidate = ElfFile::open(candidate_place);
        if (candidate && has_symbol_table(*candidate) &&
            (code.build_id().empty() ? link && link->checksum == candidate->checksum()
                                     : code.build_id() == candidate->build_id())) {
            return candidate;
        }
    }
    return nullptr;
}

BinaryFinder::Found BinaryFinder::find_vdso(const MappedFile& file, bool is_64_bit) const {
    std::unique_ptr<ElfFile> local = ElfFile::from_image(local_vdso_image());
    if (!local) {
        return {};
    }
    // One kernel has a vdso for each word size.
    const bool same = file.build_id.empty() ? is_64_bit == (sizeof(void*) == 8) && !target_.kernel_build_id.empty() &&
                                                  target_.kernel_build_id == local_kernel_build_id()
                                            : same_build_id(file.build_id, local->build_id());
    if (!same) {
        return {};
    }
    std::unique_ptr<ElfFile> debug = find_debug_file(*local, "/vdso", "/vdso");
    return {.code = std::move(local), .debug = std::move(debug)};
}

} // namespace gharial::tools
