#pragma once

#include "tools/symbols/binary_finder.hpp"
#include "tools/symbols/symbol_table.hpp"

namespace gharial::tools {

/// The symbols of one mapped file. It keeps no file open.
class Binary {
public:
    Binary(const BinaryFinder::Found& files, std::uint64_t page_size);

    /// The mangled name at an address inside `mapping`; empty if there is none.
    std::string_view symbol_at(const Mapping& mapping, std::uint64_t address) const;

private:
    struct Segment {
        std::uint64_t offset;
        std::uint64_t address;
        std::uint64_t size;
    };

    std::vector<Segment> segments_;
    bool has_offsets_ = false;
    std::uint64_t page_size_;
    SymbolTable symbols_;
};

} // namespace gharial::tools
