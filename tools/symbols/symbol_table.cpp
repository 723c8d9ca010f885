#include "tools/symbols/symbol_table.hpp"

#include <algorithm>
#include <tuple>

namespace gharial::tools {

void SymbolTable::add(const Symbol& symbol, std::string_view name) {
    entries_.push_back({.symbol = symbol, .name_offset = names_.size(), .name_size = name.size()});
    names_ += name;
}

void SymbolTable::seal() {
    const auto merit = [&](const Entry& entry) {
        const std::size_t underscores = name_of(entry).find_first_not_of('_');
        return std::tuple(entry.symbol.sized, entry.symbol.binding, ~underscores, entry.name_size, ~entry.name_offset);
    };
    std::sort(entries_.begin(), entries_.end(), [&](const Entry& a, const Entry& b) {
        return a.symbol.start != b.symbol.start ? a.symbol.start < b.symbol.start : merit(a) > merit(b);
    });

    std::vector<Entry> kept;
    std::uint64_t furthest_end = 0;
    for (Entry entry : entries_) {
        if (!kept.empty() && kept.back().symbol.start == entry.symbol.start) {
            continue;
        }
        if (!kept.empty() && !kept.back().symbol.sized) {
            kept.back().furthest_end = kept.back().symbol.end = std::min(kept.back().symbol.end, entry.symbol.start);
            furthest_end = kept.back().symbol.end;
        }
        // A label inside a function does not split it.
        if (entry.symbol.sized || entry.symbol.start >= furthest_end) {
            entry.furthest_end = furthest_end = std::max(furthest_end, entry.symbol.end);
            kept.push_back(entry);
        }
    }
    entries_ = std::move(kept);
}

std::string_view SymbolTable::find(std::uint64_t address) const {
    auto entry = std::partition_point(entries_.begin(), entries_.end(),
                                      [&](const Entry& candidate) { return candidate.symbol.start <= address; });
    while (entry != entries_.begin() && (--entry)->furthest_end > address) {
        if (address < entry->symbol.end) {
            return name_of(*entry);
        }
    }
    return {};
}

} // namespace gharial::tools
