#include "tools/symbols/plt_symbols.hpp"

#include "tools/capture/cursor.hpp"

#include <map>

// A stub jumps through a slot of the global offset table, and the slot's relocation names the function. Reading
// the instructions works for every linker's layout, which counting entries does not.

namespace gharial::tools {
namespace {

using SlotNames = std::map<std::uint64_t, std::string_view>;

struct Stub {
    std::uint64_t start;
    std::uint64_t end;
    std::uint64_t slot;
};

bool read_relocation(Elf_Data* data, bool has_addend, int index, GElf_Rel& result) {
    if (!has_addend) {
        return gelf_getrel(data, index, &result) != nullptr;
    }
    GElf_Rela with_addend{};
    const bool found = gelf_getrela(data, index, &with_addend) != nullptr;
    result = {with_addend.r_offset, with_addend.r_info};
    return found;
}

SlotNames slot_names(const ElfFile& file) {
    SlotNames names;
    for (const ElfFile::Section& section : file.sections()) {
        const GElf_Shdr& header = section.header;
        if ((header.sh_type != SHT_RELA && header.sh_type != SHT_REL) || header.sh_link >= file.sections().size()) {
            continue;
        }
        const ElfFile::Section& symbols = file.sections()[header.sh_link];
        Elf_Data* relocations = elf_getdata(section.handle, nullptr);
        Elf_Data* symbol_data = elf_getdata(symbols.handle, nullptr);
        GElf_Rel relocation;
        for (int i = 0; read_relocation(relocations, header.sh_type == SHT_RELA, i, relocation); ++i) {
            GElf_Sym symbol;
            if (gelf_getsym(symbol_data, static_cast<int>(GELF_R_SYM(relocation.r_info)), &symbol) == nullptr) {
                continue;
            }
            const char* name = elf_strptr(file.handle(), symbols.header.sh_link, symbol.st_name);
            if (name != nullptr && *name != '\0') {
                names[relocation.r_offset] = name;
            }
        }
    }
    return names;
}

// [endbr64] [bnd] jmp *slot(%rip)
std::vector<Stub> x86_64_stubs(std::string_view code, const GElf_Shdr& section) {
    const std::size_t size = section.sh_entsize == 8 ? 8 : 16;
    std::vector<Stub> stubs;
    for (std::size_t at = 0; at + size <= code.size(); at += size) {
        Cursor entry(code.substr(at, size));
        for (const std::string_view prefix : {"\xf3\x0f\x1e\xfa", "\xf2"}) {
            entry.take(entry.rest().starts_with(prefix) ? prefix.size() : 0);
        }
        if (entry.left() >= 6 && entry.take(2) == "\xff\x25") {
            const std::int64_t distance = entry.i32();
            const std::uint64_t end = section.sh_addr + at + size;
            stubs.push_back({end - size, end, end - entry.left() + static_cast<std::uint64_t>(distance)});
        }
    }
    return stubs;
}

std::uint32_t instruction_at(std::string_view code, std::size_t at) {
    return at < code.size() && code.size() - at >= 4 ? Cursor(code.substr(at)).u32() : 0;
}

// [bti c]; adrp x16, page; ldr x17, [x16, offset]; add x16, x16, offset; [autia1716]; br x17
std::vector<Stub> arm64_stubs(std::string_view code, std::uint64_t base) {
    constexpr std::uint32_t bti_c = 0xd503245f;
    constexpr std::uint32_t br_x17 = 0xd61f0220;
    std::vector<Stub> stubs;
    for (std::size_t at = 0; at < code.size(); at += 4) {
        const std::uint32_t adrp = instruction_at(code, at);
        const std::uint32_t load = instruction_at(code, at + 4);
        if ((adrp & 0x9f00001fU) != 0x90000010U || (load & 0xffc003ffU) != 0xf9400211U) {
            continue;
        }
        const std::uint32_t pages = (adrp >> 5U & 0x7ffffU) << 2U | (adrp >> 29U & 3U);
        const std::int64_t distance = std::int64_t{static_cast<std::int32_t>(pages << 11U)} * 2;
        const std::uint64_t page = ((base + at) & ~std::uint64_t{0xfff}) + static_cast<std::uint64_t>(distance);
        stubs.push_back({.start = base + at - (instruction_at(code, at - 4) == bti_c ? 4 : 0),
                         .end = base + at + (instruction_at(code, at + 12) == br_x17 ? 16 : 20),
                         .slot = page + (load >> 10U & 0xfffU) * 8});
    }
    return stubs;
}

// add ip, pc, #n; add ip, ip, #n (once or twice); ldr pc, [ip, #n]!
std::vector<Stub> arm_stubs(std::string_view code, std::uint64_t base) {
    const auto is = [&](std::size_t at, std::uint32_t opcode) { return instruction_at(code, at) >> 12U == opcode; };
    const auto added = [&](std::size_t at) {
        const std::uint32_t instruction = instruction_at(code, at);
        return std::rotr(instruction & 0xffU, static_cast<int>(instruction >> 8U & 0xfU) * 2);
    };
    std::vector<Stub> stubs;
    for (std::size_t at = 0; at < code.size(); at += 4) {
        if (!is(at, 0xe28fc)) {
            continue;
        }
        const std::uint64_t start = base + at;
        auto slot = static_cast<std::uint32_t>(start + 8 + added(at));
        for (; is(at + 4, 0xe28cc); at += 4) {
            slot += added(at + 4);
        }
        if (is(at + 4, 0xe5bcf)) {
            stubs.push_back({start, base + at + 8, slot + (instruction_at(code, at + 4) & 0xfffU)});
        }
    }
    return stubs;
}

std::vector<Stub> stubs_in(const ElfFile& file, const ElfFile::Section& section) {
    const Elf_Data* data = elf_getdata(section.handle, nullptr);
    if (data == nullptr || data->d_buf == nullptr) {
        return {};
    }
    const std::string_view code(static_cast<const char*>(data->d_buf), data->d_size);
    switch (file.machine()) {
    case EM_X86_64: return x86_64_stubs(code, section.header);
    case EM_AARCH64: return arm64_stubs(code, section.header.sh_addr);
    case EM_ARM: return arm_stubs(code, section.header.sh_addr);
    default: return {};
    }
}

} // namespace

void add_plt_symbols(const ElfFile& file, SymbolTable& table) {
    const SlotNames names = slot_names(file);
    for (const ElfFile::Section& section : file.sections()) {
        if (section.name != ".plt" && section.name != ".plt.sec" && section.name != ".plt.got") {
            continue;
        }
        for (const Stub& stub : stubs_in(file, section)) {
            if (const auto name = names.find(stub.slot); name != names.end()) {
                table.add({.start = stub.start, .end = stub.end}, std::string(name->second) + "@plt");
            }
        }
    }
}

} // namespace gharial::tools
