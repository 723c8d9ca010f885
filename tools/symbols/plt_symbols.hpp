#pragma once

#include "tools/symbols/elf_file.hpp"
#include "tools/symbols/symbol_table.hpp"

namespace gharial::tools {

/// "NAME@plt" for each stub through which the file calls a shared library. No symbol table lists them.
void add_plt_symbols(const ElfFile& file, SymbolTable& table);

} // namespace gharial::tools
