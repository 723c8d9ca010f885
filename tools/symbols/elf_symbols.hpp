#pragma once

#include "tools/symbols/elf_file.hpp"
#include "tools/symbols/symbol_table.hpp"

namespace gharial::tools {

/// The functions in a file's symbol tables, at their link-time addresses.
void add_function_symbols(const ElfFile& file, SymbolTable& table);

/// The link-time address of a symbol of any kind.
std::optional<std::uint64_t> symbol_address(const ElfFile& file, std::string_view name);

} // namespace gharial::tools
