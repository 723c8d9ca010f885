#pragma once

#include "core/apc/symbol_run.hpp"

namespace gharial::core {

/// Holds back the kernel's symbols, and gives out those that name the addresses in a capture. Symbols and addresses
/// may come in any order. Where it cannot be sure that it knows every address, it gives out all.
class UsedSymbols {
public:
    /// Lines of /proc/kallsyms. False if it holds none back, and so the caller must keep them.
    bool hold(std::string_view lines);

    /// Words that may be addresses.
    void note(std::span<const std::uint64_t> words);
    /// For a capture with addresses that the caller cannot find.
    void want_all() { wants_all_ = true; }

    /// Of the symbols that have come to be needed, about a piece at a time. Empty when there are no more.
    std::string take_lines();

private:
    void take_around(std::uint64_t address, std::string& lines);

    std::vector<SymbolRun> runs_;
    /// Addresses stay after they are named, while they are few, in case a closer symbol is yet to come.
    std::vector<std::uint64_t> addresses_;
    std::size_t named_ = 0;
    bool has_forgotten_ = false;
    bool wants_all_ = false;
};

} // namespace gharial::core
