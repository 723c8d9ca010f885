#pragma once

#include "tools/symbols/elf_file.hpp"
#include "tools/symbols/symbol_table.hpp"

namespace gharial::tools {

/// The functions in a file's symbol tables, at their link-time addresses.
void add_function_symbols(const ElfFile& file, SymbolTable& table);

} // namespace gharial::tools
