#pragma once

#include "core/apc/kallsyms.hpp"

#include <span>
#include <string>
#include <vector>

namespace gharial::core {

/// Kernel symbols in order of address, in about half the memory of their text. Each can be taken once.
class SymbolRun {
public:
    /// Of several data symbols in a row it keeps the first, which ends the function before it.
    explicit SymbolRun(std::vector<KernelSymbol> symbols);

    std::span<const std::uint64_t> addresses() const { return addresses_; }

    /// Appends the lines, not yet taken, of the symbols from `first` to `last` inclusive.
    void take_lines(std::uint64_t first, std::uint64_t last, std::string& lines);

private:
    static constexpr std::size_t block_size = 16;

    void append_line(std::size_t index, std::string& lines) const;

    std::vector<std::uint64_t> addresses_;
    std::vector<bool> is_taken_;
    /// For each: its type, how many bytes it shares with the one before in its block, the rest, and a newline.
    std::string texts_;
    std::vector<std::uint32_t> block_starts_;
};

} // namespace gharial::core
