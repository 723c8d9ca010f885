#pragma once

#include "tools/process/address_space.hpp"

namespace gharial::tools {

/// An instruction, with all that is needed to say which it is.
struct CodeAddress {
    enum class Space : std::uint8_t { unknown, kernel, process }; ///< unknown: a guest's, or a hypervisor's

    Space space = Space::unknown;
    std::int32_t pid = 0;
    MemoryView memory;
    std::uint64_t address = 0;

    bool operator==(const CodeAddress&) const = default;
};

/// Remembers a result for each address. Its size is fixed: wrong stacks hold any number of distinct addresses.
template <typename Value>
class AddressCache {
public:
    template <typename LookUp>
    Value get(const CodeAddress& code, LookUp look_up) {
        constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
        const std::uint64_t view = reinterpret_cast<std::uintptr_t>(code.memory.space) + code.memory.mapping_count +
                                   (static_cast<std::uint64_t>(code.pid) << 40U);
        entries_.resize(std::size_t{1} << bits);
        Entry& entry = entries_[((view * golden_ratio + code.address) * golden_ratio) >> (64 - bits)];
        if (!entry.valid || entry.code != code) {
            entry = {code, look_up(), true};
        }
        return entry.value;
    }

private:
    static constexpr unsigned bits = 16;

    struct Entry {
        CodeAddress code;
        Value value{};
        bool valid = false;
    };

    std::vector<Entry> entries_;
};

} // namespace gharial::tools
