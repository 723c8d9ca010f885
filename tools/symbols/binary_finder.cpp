#include "tools/symbols/binary_finder.hpp"

#include "core/base/format.hpp"
#include "tools/capture/build_id.hpp"
#include "tools/symbols/elf_file.hpp"
#include "tools/symbols/local_vdso.hpp"

#include <gharial/parse.hpp>

#include <algorithm>
#include <array>

namespace gharial::tools {
namespace {

/// False only if `name` is an architecture that we know, and the file is for another.
bool could_run_on(std::string_view name, std::uint16_t machine) {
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
    return std::none_of(architectures.begin(), architectures.end(), [&](const Architecture& known) {
        return name.starts_with(known.prefix) && machine != known.native && machine != known.compatible;
    });
}

std::string folder_of(const std::string& path) {
    return path.substr(0, path.rfind('/') + 1);
}

} // namespace

std::string machine_in(std::string_view uname) {
    std::string_view machine;
    while (!uname.empty()) {
        const std::string_view word = take_word(uname);
        machine = word.empty() || word == "GNU/Linux" ? machine : word;
    }
    return std::string(machine);
}

BinaryFinder::BinaryFinder(SymbolOptions options, Target target, const KeptFiles& kept)
    : options_(std::move(options)), target_(std::move(target)), kept_(kept), in_capture_(target_.capture_directory),
      debug_roots_(options_.debug_directories) {
    if (options_.use_debuginfod) {
        debuginfod_.emplace();
    }
    if (!options_.sysroot.empty()) {
        debug_roots_.push_back(options_.sysroot + "/usr/lib/debug");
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
    std::vector<std::string> places = in_capture_.places_of(path, build_id);
    places.push_back(options_.sysroot + path);
    for (const std::string& directory : options_.debug_directories) {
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
    if (wanted.path != path_on_disk(wanted)) {
        return "replaced the file that ran, and the capture has no build id to compare";
    }
    return could_run_on(target_.machine, candidate.machine()) ? "" : "is for another architecture";
}

BinaryFinder::Found BinaryFinder::find(const MappedFile& file) const {
    const std::string path = path_on_disk(file);
    if (auto kept = ElfFile::from_mapping(kept_.binary(file.build_id)); kept && objection(*kept, file).empty()) {
        return with_debug_files(std::move(kept), options_.sysroot + path, path);
    }
    Found found;
    for (const std::string& place : places_of(path, file.build_id)) {
        std::unique_ptr<ElfFile> candidate = ElfFile::open(place);
        if (!candidate) {
            continue;
        }
        if (const std::string reason = objection(*candidate, file); !reason.empty()) {
            found.problem = found.problem.empty() ? core::formatted("{} {}", place, reason) : found.problem;
        } else if (candidate->has_code()) {
            return with_debug_files(std::move(candidate), place, path);
        } else if (!found.debug) {
            found.debug = std::move(candidate);
        }
    }
    if (auto code = download(Debuginfod::Kind::executable, file.build_id); code && code->has_code()) {
        return with_debug_files(std::move(code), options_.sysroot + path, path);
    }
    if (!found.debug) {
        found.debug = download(Debuginfod::Kind::debug_file, file.build_id);
    }
    if (found.debug) {
        found.shared_debug = find_shared_debug_file(*found.debug);
        found.problem.clear();
    } else if (found.problem.empty()) {
        found.problem = "no such ELF file is here";
    }
    return found;
}

BinaryFinder::Found BinaryFinder::with_debug_files(std::unique_ptr<ElfFile> code, const std::string& place,
                                                   const std::string& path) const {
    Found found{.code = std::move(code)};
    found.debug = find_debug_file(*found.code, place, path);
    found.shared_debug =
        find_shared_debug_file(found.debug && found.debug->has_debug_info() ? *found.debug : *found.code);
    return found;
}

std::vector<std::string> BinaryFinder::debug_places(const ElfFile& code, const std::string& place,
                                                    const std::string& path) const {
    std::vector<std::string> places = places_of(path, code.build_id());
    if (const auto link = code.debug_link()) {
        places.push_back(folder_of(place) + link->name);
        places.push_back(folder_of(place) + ".debug/" + link->name);
        for (const std::string& root : debug_roots_) {
            places.push_back(root + folder_of(path) + link->name);
            places.push_back(root + "/" + link->name);
        }
    }
    return places;
}

std::unique_ptr<ElfFile> BinaryFinder::find_debug_file(const ElfFile& code, const std::string& place,
                                                       const std::string& path) const {
    if (code.has_symbol_table() && code.has_debug_info()) {
        return nullptr;
    }
    const auto link = code.debug_link();
    std::unique_ptr<ElfFile> symbols_only;
    for (const std::string& candidate_place : debug_places(code, place, path)) {
        std::unique_ptr<ElfFile> candidate = ElfFile::open(candidate_place);
        if (!candidate || (code.build_id().empty() ? !link || link->checksum != candidate->checksum()
                                                   : code.build_id() != candidate->build_id())) {
            continue;
        }
        if (candidate->has_debug_info() && (candidate->has_symbol_table() || !code.has_debug_info())) {
            return candidate;
        }
        if (!symbols_only && candidate->has_symbol_table() && !code.has_symbol_table()) {
            symbols_only = std::move(candidate);
        }
    }
    std::unique_ptr<ElfFile> downloaded = download(Debuginfod::Kind::debug_file, code.build_id());
    return downloaded ? std::move(downloaded) : std::move(symbols_only);
}

std::unique_ptr<ElfFile> BinaryFinder::find_shared_debug_file(const ElfFile& debug) const {
    // The section holds a path, a NUL and a build id.
    const std::string_view link = debug.bytes_of(".gnu_debugaltlink");
    const std::size_t end = link.find('\0');
    if (end == std::string_view::npos) {
        return nullptr;
    }
    const std::string_view build_id = link.substr(end + 1);
    for (const std::string& place : places_of(std::string(link.substr(0, end)), build_id)) {
        if (auto candidate = ElfFile::open(place); candidate && candidate->build_id() == build_id) {
            return candidate;
        }
    }
    return download(Debuginfod::Kind::debug_file, build_id);
}

std::unique_ptr<ElfFile> BinaryFinder::download(Debuginfod::Kind kind, std::string_view build_id) const {
    if (!debuginfod_ || build_id.empty()) {
        return nullptr;
    }
    std::unique_ptr<ElfFile> file = ElfFile::open(debuginfod_->fetch(kind, build_id));
    return file && same_build_id(build_id, file->build_id()) ? std::move(file) : nullptr;
}

std::vector<std::string> BinaryFinder::warnings() const {
    if (debuginfod_ && !debuginfod_->available()) {
        return {"DEBUGINFOD_URLS is set, but libdebuginfod.so.1 cannot be loaded; install it"};
    }
    return {};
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
    return with_debug_files(std::move(local), "/vdso", "/vdso");
}

} // namespace gharial::tools
