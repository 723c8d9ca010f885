#pragma once

#include "tools/symbols/elf_file.hpp"

#include <map>

namespace gharial::tools::plugin {

/// What a shared object gives to the dynamic loader, and asks of it.
struct Linkage {
    /// Nothing if the file has no section of dynamic symbols.
    static std::optional<Linkage> of(const ElfFile& file);

    std::vector<std::string> exports;
    /// Those that it cannot do without, and that no symbol version ties to a library.
    std::vector<std::string> loose_imports;
    /// Each version that it needs, such as GLIBC_2.34, with the symbols that ask for it.
    std::map<std::string, std::vector<std::string>> versions;
};

} // namespace gharial::tools::plugin
