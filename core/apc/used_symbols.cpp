#include "core/apc/used_symbols.hpp"

#include <gharial/parse.hpp>

#include <algorithm>

namespace gharial::core {
namespace {

constexpr std::size_t most_remembered = 1 << 15;

/// The top of a 64-bit address space, or above the lowest split of a 32-bit one.
bool may_be_in_kernel(std::uint64_t word) {
    return word >> 56U == 0xff || (word >> 30U != 0 && word >> 32U == 0);
}

/// By these a reader finds where the kernel was loaded.
bool is_anchor(const KernelSymbol& symbol) {
    return symbol.text == "_stext" || symbol.text == "_text";
}

} // namespace

bool UsedSymbols::hold(std::string_view lines) {
    constexpr std::size_t usual_line = 40;
    wants_all_ = wants_all_ || has_forgotten_;
    std::vector<KernelSymbol> symbols;
    symbols.reserve(lines.size() / usual_line);
    while (!lines.empty() && !wants_all_) {
        if (const auto symbol = parse_kernel_symbol(take_line(lines))) {
            wants_all_ = symbol->is_code() && !may_be_in_kernel(symbol->address);
            if (is_anchor(*symbol)) {
                addresses_.push_back(symbol->address);
            }
            // Per-CPU variables have offsets for addresses.
            if (may_be_in_kernel(symbol->address)) {
                symbols.push_back(*symbol);
            }
        }
    }
    if (!wants_all_ && !symbols.empty()) {
        runs_.emplace_back(std::move(symbols));
        named_ = 0;
    }
    return !wants_all_;
}

void UsedSymbols::note(std::span<const std::uint64_t> words) {
    if (!wants_all_) {
        std::copy_if(words.begin(), words.end(), std::back_inserter(addresses_), may_be_in_kernel);
    }
}

std::string UsedSymbols::take_lines() {
    std::string lines;
    if (wants_all_) {
        for (; !runs_.empty() && lines.empty(); runs_.erase(runs_.begin())) {
            runs_.front().take_lines(0, UINT64_MAX, lines);
        }
        addresses_ = {};
        return lines;
    }
    for (; named_ < addresses_.size(); ++named_) {
        take_around(addresses_[named_], lines);
    }
    if (addresses_.size() > most_remembered) {
        has_forgotten_ = true;
        addresses_.clear();
        named_ = 0;
    }
    return lines;
}

// From the symbol of the byte before, since a return address may lie just past its function, to the next symbol,
// which tells a reader where the function ends.
void UsedSymbols::take_around(std::uint64_t address, std::string& lines) {
    std::optional<std::uint64_t> before;
    std::optional<std::uint64_t> after;
    for (const SymbolRun& run : runs_) {
        const auto all = run.addresses();
        auto next = address > all.back()    ? all.end()
                    : address < all.front() ? all.begin()
                                            : std::lower_bound(all.begin(), all.end(), address);
        if (next != all.begin()) {
            before = std::max(before.value_or(0), *(next - 1));
        }
        next = std::find_if(next, all.end(), [address](std::uint64_t one) { return one > address; });
        if (next != all.end()) {
            after = std::min(after.value_or(UINT64_MAX), *next);
        }
    }
    for (SymbolRun& run : runs_) {
        run.take_lines(before.value_or(address), after.value_or(address), lines);
    }
}

} // namespace gharial::core
