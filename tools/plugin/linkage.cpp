#include "tools/plugin/linkage.hpp"

#include <algorithm>

namespace gharial::tools::plugin {
namespace {

const ElfFile::Section* section_of_type(const ElfFile& file, GElf_Word type) {
    const auto& sections = file.sections();
    const auto found = std::find_if(sections.begin(), sections.end(),
                                    [type](const ElfFile::Section& section) { return section.header.sh_type == type; });
    return found != sections.end() ? &*found : nullptr;
}

Elf_Data* data_of(const ElfFile::Section* section) {
    return section != nullptr ? elf_getdata(section->handle, nullptr) : nullptr;
}

std::string string_for(const ElfFile& file, const ElfFile::Section& section, std::size_t offset) {
    const char* text = elf_strptr(file.handle(), section.header.sh_link, offset);
    return text != nullptr ? text : "";
}

/// By the number that symbols give them.
std::map<GElf_Half, std::string> needed_versions(const ElfFile& file) {
    std::map<GElf_Half, std::string> names;
    const ElfFile::Section* section = section_of_type(file, SHT_GNU_verneed);
    Elf_Data* data = data_of(section);
    // The offsets are the file's word, so each must lead forwards and stay inside.
    const auto next = [data](std::size_t at, GElf_Word step) {
        return step != 0 && step < data->d_size ? at + step : data->d_size;
    };
    GElf_Verneed library;
    for (std::size_t at = 0; gelf_getverneed(data, static_cast<int>(at), &library) != nullptr;
         at = next(at, library.vn_next)) {
        GElf_Vernaux version;
        for (std::size_t place = next(at, library.vn_aux);
             gelf_getvernaux(data, static_cast<int>(place), &version) != nullptr;
             place = next(place, version.vna_next)) {
            names[version.vna_other] = string_for(file, *section, version.vna_name);
        }
    }
    return names;
}

/// Some linkers export these from every file.
bool is_linkers_own(std::string_view name) {
    constexpr std::string_view names[] = {"_init",       "_fini",         "_edata",      "_end",      "__end__",
                                          "__bss_start", "__bss_start__", "__bss_end__", "_bss_end__"};
    return std::find(std::begin(names), std::end(names), name) != std::end(names);
}

} // namespace

std::optional<Linkage> Linkage::of(const ElfFile& file) {
    const ElfFile::Section* section = section_of_type(file, SHT_DYNSYM);
    Elf_Data* symbols = data_of(section);
    if (symbols == nullptr) {
        return std::nullopt;
    }
    Linkage linkage;
    const auto versions = needed_versions(file);
    for (const auto& version : versions) {
        linkage.versions.try_emplace(version.second);
    }
    Elf_Data* numbers = data_of(section_of_type(file, SHT_GNU_versym));
    GElf_Sym symbol;
    for (int index = 1; gelf_getsym(symbols, index, &symbol) != nullptr; ++index) {
        std::string name = string_for(file, *section, symbol.st_name);
        GElf_Versym number = 0;
        gelf_getversym(numbers, index, &number);
        if (GELF_ST_BIND(symbol.st_info) == STB_LOCAL) {
            continue;
        }
        if (symbol.st_shndx != SHN_UNDEF) {
            // An absolute symbol names a version that the file defines.
            if (symbol.st_shndx != SHN_ABS && !is_linkers_own(name)) {
                linkage.exports.push_back(std::move(name));
            }
        } else if (const auto version = versions.find(number & 0x7fff); version != versions.end()) {
            linkage.versions[version->second].push_back(std::move(name));
        } else if (GELF_ST_BIND(symbol.st_info) != STB_WEAK) {
            linkage.loose_imports.push_back(std::move(name));
        }
    }
    return linkage;
}

} // namespace gharial::tools::plugin
