#include "tools/symbols/elf_symbols.hpp"

namespace gharial::tools {
namespace {

SymbolTable::Binding binding_of(const GElf_Sym& symbol) {
    switch (GELF_ST_BIND(symbol.st_info)) {
    case STB_GLOBAL: return SymbolTable::Binding::global;
    case STB_WEAK: return SymbolTable::Binding::weak;
    default: return SymbolTable::Binding::local;
    }
}

void add_if_function(const ElfFile& file, const GElf_Sym& symbol, std::string_view name, SymbolTable& table) {
    const int type = GELF_ST_TYPE(symbol.st_info);
    // Assembly often leaves out the type. Arm's and RISC-V's "$x" and the like mark kinds of bytes.
    const bool is_label = type == STT_NOTYPE && !name.starts_with('$') && !name.starts_with(".L");
    if ((type != STT_FUNC && type != STT_GNU_IFUNC && !is_label) || name.empty() ||
        symbol.st_shndx >= file.sections().size()) {
        return;
    }
    const GElf_Shdr& section = file.sections()[symbol.st_shndx].header;
    // The lowest bit of an Arm address only says that the code is Thumb.
    const std::uint64_t start = file.machine() == EM_ARM ? symbol.st_value & ~std::uint64_t{1} : symbol.st_value;
    if ((section.sh_flags & SHF_EXECINSTR) == 0 || start - section.sh_addr >= section.sh_size) {
        return;
    }
    const bool sized = symbol.st_size != 0;
    table.add({.start = start,
               .end = sized ? start + symbol.st_size : section.sh_addr + section.sh_size,
               .sized = sized,
               .binding = binding_of(symbol)},
              name);
}

template <typename Visitor>
void for_each_symbol(const ElfFile& file, Visitor visit) {
    for (const ElfFile::Section& section : file.sections()) {
        if (section.header.sh_type != SHT_SYMTAB && section.header.sh_type != SHT_DYNSYM) {
            continue;
        }
        Elf_Data* data = elf_getdata(section.handle, nullptr);
        GElf_Sym symbol;
        for (int i = 0; gelf_getsym(data, i, &symbol) != nullptr; ++i) {
            if (const char* name = elf_strptr(file.handle(), section.header.sh_link, symbol.st_name)) {
                visit(symbol, name);
            }
        }
    }
}

} // namespace

void add_function_symbols(const ElfFile& file, SymbolTable& table) {
    for_each_symbol(file,
                    [&](const GElf_Sym& symbol, const char* name) { add_if_function(file, symbol, name, table); });
}

std::optional<std::uint64_t> symbol_address(const ElfFile& file, std::string_view name) {
    std::optional<std::uint64_t> address;
    for_each_symbol(file, [&](const GElf_Sym& symbol, const char* candidate) {
        if (symbol.st_shndx != SHN_UNDEF && candidate == name) {
            address = symbol.st_value;
        }
    });
    return address;
}

} // namespace gharial::tools
