#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gharial::tools {

/// Names for ranges of addresses.
class SymbolTable {
public:
    enum class Binding : std::uint8_t { weak, local, global };

    struct Symbol {
        std::uint64_t start = 0;
        std::uint64_t end = 0;
        bool sized = true; ///< false: a label, which ends at the next symbol if that comes before `end`
        Binding binding = Binding::local;
    };

    void add(const Symbol& symbol, std::string_view name);

    /// After the last add, and before the first find. Keeps one name for each address, the one that perf would.
    void seal();

    /// Empty if no symbol covers the address. Holds as long as the table.
    std::string_view find(std::uint64_t address) const;

private:
    struct Entry {
        Symbol symbol;
        std::size_t name_offset;
        std::size_t name_size;
        std::uint64_t furthest_end; ///< of this entry and those before it
    };

    std::string_view name_of(const Entry& entry) const { return {names_.data() + entry.name_offset, entry.name_size}; }

    std::vector<Entry> entries_;
    std::string names_;
};

} // namespace gharial::tools
