#pragma once

#include "tools/symbols/binary_finder.hpp"
#include "tools/symbols/debug_info.hpp"
#include "tools/symbols/symbol_table.hpp"

namespace gharial::tools {

/// One mapped file, with its debug files. Any of them may be missing.
class Binary {
public:
    Binary(BinaryFinder::Found files, std::uint64_t page_size);

    /// The link-time address of an address inside `mapping`.
    std::optional<std::uint64_t> link_address(const Mapping& mapping, std::uint64_t address) const;

    /// The mangled name; empty if there is none.
    std::string_view symbol_at(std::uint64_t link_address) const { return symbols_.find(link_address); }

    /// Read on first use. Null if there is none.
    DebugInfo* debug_info();

    const ElfFile* code() const { return files_.code.get(); }
    const ElfFile* debug_file() const { return files_.debug.get(); }

private:
    struct Segment {
        std::uint64_t offset;
        std::uint64_t address;
        std::uint64_t size;
    };

    BinaryFinder::Found files_;
    std::vector<Segment> segments_;
    std::uint64_t page_size_;
    SymbolTable symbols_;
    const ElfFile* described_by_ = nullptr;
    std::unique_ptr<DebugInfo> debug_info_;
};

} // namespace gharial::tools
