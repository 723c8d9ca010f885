#pragma once

#include "tools/capture/records.hpp"

#include <vector>

namespace gharial::tools {

struct Mapping {
    Time time = before_start;
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::uint64_t offset = 0;
    std::size_t file = 0; ///< an index into Processes::files()
};

class AddressSpace;

/// An address space at one moment. Equal views resolve every address alike, so a view can key a cache.
struct MemoryView {
    const AddressSpace* space = nullptr;
    std::size_t mapping_count = 0; ///< how many of its mappings had been made

    bool operator==(const MemoryView&) const = default;

    const Mapping* find(std::uint64_t address) const;
    /// The oldest first, hidden ones included.
    std::vector<const Mapping*> mappings() const;
};

/// The executable memory of one process, from a fork or an exec until the next, with its history.
class AddressSpace {
public:
    /// A child shares its parent's history up to the fork, so a fork copies nothing.
    explicit AddressSpace(MemoryView inherited = {}) : inherited_(inherited) {}

    /// In time order. A mapping hides the earlier ones that it overlaps.
    void add(const Mapping& mapping) { mappings_.push_back(mapping); }

    /// Between an add and a find.
    void seal();

    MemoryView at(Time time) const;

private:
    friend MemoryView;

    struct Entry {
        std::size_t mapping;
        std::uint64_t start;
        std::uint64_t furthest_end; ///< of this entry and those before it
    };

    const Mapping* find_own(std::uint64_t address, std::size_t mapping_count) const;

    MemoryView inherited_;
    std::vector<Mapping> mappings_;
    std::vector<Entry> by_start_;
};

} // namespace gharial::tools
