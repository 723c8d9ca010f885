#include "tools/symbols/binaries.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"

namespace gharial::tools {

bool names_a_file(std::string_view path) {
    return path.starts_with('/') && !path.starts_with("//") && !path.starts_with("/memfd:") &&
           !path.starts_with("/dev/zero") && !path.starts_with("/anon_hugepage") && !path.starts_with("/SYSV");
}

FileAddress Binaries::locate(const Mapping& mapping, std::uint64_t address) {
    Binary& binary = binary_of(mapping);
    const auto linked = binary.link_address(mapping, address);
    return linked ? FileAddress{&binary, *linked} : FileAddress{};
}

Binary& Binaries::binary_of(const Mapping& mapping) {
    const MappedFile& file = processes_.files()[mapping.file];
    // 32-bit and 64-bit processes have different files under this one name.
    const bool is_vdso = file.path == "[vdso]";
    const bool is_64_bit = is_vdso && mapping.start > std::numeric_limits<std::uint32_t>::max();
    std::unique_ptr<Binary>& binary = binaries_[{mapping.file, is_64_bit}];
    if (binary) {
        return *binary;
    }
    BinaryFinder::Found found;
    if (is_vdso) {
        found = finder_.find_vdso(file, is_64_bit);
    } else if (names_a_file(file.path)) {
        found = finder_.find(file);
        if (!found.problem.empty()) {
            problems_.emplace(file.path, found.problem);
        } else if (file.build_id.empty() && !(found.code ? found.code : found.debug)->build_id().empty()) {
            unchecked_.push_back(file.path);
        }
    }
    binary = std::make_unique<Binary>(std::move(found), page_size_);
    return *binary;
}

std::map<std::string, SymbolSource> Binaries::symbol_sources() const {
    std::map<std::string, SymbolSource> sources;
    for (const auto& [key, binary] : binaries_) {
        SymbolSource source = SymbolSource::none;
        for (const ElfFile* file : {binary->code(), binary->debug_file()}) {
            if (file != nullptr) {
                source = std::max(source, file->has_symbol_table() ? SymbolSource::full : SymbolSource::exported);
            }
        }
        if (const std::string& path = processes_.files()[key.first].path; names_a_file(path)) {
            SymbolSource& poorest = sources.try_emplace(path, source).first->second;
            poorest = std::min(poorest, source);
        }
    }
    return sources;
}

std::vector<std::string> Binaries::warnings() const {
    std::vector<std::string> lines = finder_.warnings();
    for (const auto& [path, problem] : problems_) {
        lines.push_back(core::formatted("no symbols for {}: {}; try --sysroot or --debug-dir", path, problem));
    }
    if (!unchecked_.empty()) {
        lines.push_back("the capture has no build id for these files, so their symbols are right only if they have "
                        "not changed: " +
                        core::join(unchecked_, ", "));
    }
    return lines;
}

} // namespace gharial::tools
