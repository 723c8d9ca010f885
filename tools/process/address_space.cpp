#include "tools/process/address_space.hpp"

#include <algorithm>

namespace gharial::tools {

const Mapping* MemoryView::find(std::uint64_t address) const {
    for (MemoryView view = *this; view.space != nullptr; view = view.space->inherited_) {
        if (const Mapping* mapping = view.space->find_own(address, view.mapping_count)) {
            return mapping;
        }
    }
    return nullptr;
}

std::vector<const Mapping*> MemoryView::mappings() const {
    std::vector<const Mapping*> all;
    for (MemoryView view = *this; view.space != nullptr; view = view.space->inherited_) {
        for (std::size_t left = view.mapping_count; left > 0; --left) {
            all.push_back(&view.space->mappings_[left - 1]);
        }
    }
    std::reverse(all.begin(), all.end());
    return all;
}

void AddressSpace::seal() {
    if (by_start_.size() == mappings_.size()) {
        return;
    }
    by_start_.clear();
    for (std::size_t i = 0; i < mappings_.size(); ++i) {
        by_start_.push_back({.mapping = i, .start = mappings_[i].start, .furthest_end = mappings_[i].end});
    }
    std::sort(by_start_.begin(), by_start_.end(), [](const Entry& a, const Entry& b) { return a.start < b.start; });
    for (std::size_t i = 1; i < by_start_.size(); ++i) {
        by_start_[i].furthest_end = std::max(by_start_[i].furthest_end, by_start_[i - 1].furthest_end);
    }
}

MemoryView AddressSpace::at(Time time) const {
    const auto later = std::partition_point(mappings_.begin(), mappings_.end(),
                                            [&](const Mapping& mapping) { return mapping.time <= time; });
    if (later == mappings_.begin()) {
        return inherited_;
    }
    return {this, static_cast<std::size_t>(later - mappings_.begin())};
}

const Mapping* AddressSpace::find_own(std::uint64_t address, std::size_t mapping_count) const {
    auto entry = std::partition_point(by_start_.begin(), by_start_.end(),
                                      [&](const Entry& candidate) { return candidate.start <= address; });
    const Mapping* newest = nullptr;
    while (entry != by_start_.begin() && (--entry)->furthest_end > address) {
        const Mapping* mapping = &mappings_[entry->mapping];
        if (entry->mapping < mapping_count && address < mapping->end && (newest == nullptr || mapping > newest)) {
            newest = mapping;
        }
    }
    return newest;
}

} // namespace gharial::tools
