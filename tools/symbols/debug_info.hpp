#pragma once

#include "tools/symbols/elf_file.hpp"
#include "tools/symbols/range_index.hpp"

#include <elfutils/libdw.h>

namespace gharial::tools {

using DwarfHandle = std::unique_ptr<Dwarf, decltype(&dwarf_end)>;

/// Null if the file has no DWARF sections. `file` must outlive the result.
DwarfHandle open_dwarf(const ElfFile& file);

/// Source lines and inlined calls, by link-time address. A unit is read when the first address falls in it.
class DebugInfo {
public:
    /// `shared` is dwz's file, and may be null. Both must outlive this.
    DebugInfo(const ElfFile& file, const ElfFile* shared);

    struct Line {
        std::string file;
        int number = 0;
    };
    std::optional<Line> line_at(std::uint64_t address);

    /// The mangled names of the functions that were inlined there, innermost first.
    std::vector<std::string_view> inlined_at(std::uint64_t address);

private:
    struct Unit {
        Dwarf_Die root;
        bool indexed = false;
        std::vector<Dwarf_Die> calls; ///< each before those inside it
        RangeIndex call_ranges;
    };

    Unit* unit_at(std::uint64_t address);
    static void index_calls(Dwarf_Die& parent, int depth, Unit& unit);

    DwarfHandle shared_{nullptr, dwarf_end};
    DwarfHandle dwarf_;
    std::vector<Unit> units_;
    RangeIndex unit_ranges_;
};

} // namespace gharial::tools
