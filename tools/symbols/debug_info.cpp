#include "tools/symbols/debug_info.hpp"

#include <dwarf.h>

#include <filesystem>
#include <utility>

namespace gharial::tools {
namespace {

void add_ranges_of(Dwarf_Die& entry, std::size_t item, RangeIndex& index) {
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (std::ptrdiff_t next = 0; (next = dwarf_ranges(&entry, next, &base, &start, &end)) > 0;) {
        // Linkers leave 0 or 1 as the address of code that they dropped.
        if (start > 1 && start < end) {
            index.add(start, end, item);
        }
    }
}

const char* text_attribute(Dwarf_Die& entry, unsigned name) {
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(&entry, name, &attribute));
}

std::string_view name_of_call(Dwarf_Die& call) {
    // In C a linkage name is only an alias for the assembler, such as glibc's __GI_memcpy.
    for (const unsigned attribute : {DW_AT_linkage_name, DW_AT_MIPS_linkage_name}) {
        const char* name = text_attribute(call, attribute);
        if (name != nullptr && name[0] == '_' && (name[1] == 'Z' || name[1] == 'R')) {
            return name;
        }
    }
    const char* name = text_attribute(call, DW_AT_name);
    return name != nullptr ? name : std::string_view();
}

} // namespace

DwarfHandle open_dwarf(const ElfFile& file) {
    return {dwarf_begin_elf(file.handle(), DWARF_C_READ, nullptr), dwarf_end};
}

DebugInfo::DebugInfo(const ElfFile& file, const ElfFile* shared) : dwarf_(open_dwarf(file)) {
    if (!dwarf_) {
        return;
    }
    if (shared != nullptr) {
        shared_ = open_dwarf(*shared);
    }
    if (shared_) {
        dwarf_setalt(dwarf_.get(), shared_.get());
    } else if (file.section(".gnu_debugaltlink") != nullptr) {
        // libdw would open whatever the link names, unchecked.
        return;
    }
    Dwarf_Die root;
    for (Dwarf_CU* unit = nullptr; dwarf_get_units(dwarf_.get(), unit, &unit, nullptr, nullptr, &root, nullptr) == 0;) {
        if (root.addr != nullptr) {
            add_ranges_of(root, units_.size(), unit_ranges_);
            units_.push_back({.root = root});
        }
    }
    unit_ranges_.seal();
}

// Where the linker merged copies of a function, it kept the first.
DebugInfo::Unit* DebugInfo::unit_at(std::uint64_t address) {
    const std::vector<std::size_t> found = unit_ranges_.find(address);
    return found.empty() ? nullptr : &units_[found.front()];
}

std::optional<DebugInfo::Line> DebugInfo::line_at(std::uint64_t address) {
    Unit* unit = unit_at(address);
    Dwarf_Line* row = unit != nullptr ? dwarf_getsrc_die(&unit->root, address) : nullptr;
    const char* file = row != nullptr ? dwarf_linesrc(row, nullptr, nullptr) : nullptr;
    int number = 0;
    if (file == nullptr || dwarf_lineno(row, &number) != 0 || number <= 0) {
        return std::nullopt;
    }
    // A relative folder, as distributions record, is already part of the names of the files in it.
    const char* folder = text_attribute(unit->root, DW_AT_comp_dir);
    const std::filesystem::path base(folder != nullptr && folder[0] == '/' ? folder : "");
    return Line{(base / file).lexically_normal().string(), number};
}

void DebugInfo::index_calls(Dwarf_Die& parent, int depth, Unit& unit) {
    constexpr int deepest = 512;
    Dwarf_Die entry;
    for (bool more = depth < deepest && dwarf_child(&parent, &entry) == 0; more;
         more = dwarf_siblingof(&entry, &entry) == 0) {
        if (dwarf_tag(&entry) == DW_TAG_inlined_subroutine) {
            add_ranges_of(entry, unit.calls.size(), unit.call_ranges);
            unit.calls.push_back(entry);
        }
        index_calls(entry, depth + 1, unit);
    }
}

std::vector<std::string_view> DebugInfo::inlined_at(std::uint64_t address) {
    std::vector<std::string_view> names;
    Unit* unit = unit_at(address);
    if (unit == nullptr) {
        return names;
    }
    if (!std::exchange(unit->indexed, true)) {
        index_calls(unit->root, 0, *unit);
        unit->call_ranges.seal();
    }
    for (const std::size_t call : unit->call_ranges.find(address)) {
        if (const std::string_view name = name_of_call(unit->calls[call]); !name.empty()) {
            names.push_back(name);
        }
    }
    std::reverse(names.begin(), names.end());
    return names;
}

} // namespace gharial::tools
