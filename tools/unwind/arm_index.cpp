#include "tools/unwind/arm_index.hpp"

#include "tools/capture/cursor.hpp"
#include "tools/unwind/arm_instructions.hpp"

namespace gharial::tools {
namespace {

constexpr std::uint32_t compact_entry = 1U << 31U;
constexpr std::uint32_t cannot_unwind = 1;
constexpr std::size_t index_entry_size = 8;

/// The address that a signed 31-bit offset, stored at `place`, points to.
std::uint32_t relative_target(std::uint64_t place, std::uint32_t word) {
    return static_cast<std::uint32_t>(place) + static_cast<std::uint32_t>(static_cast<std::int32_t>(word << 1U) >> 1);
}

void append_low_bytes(std::uint32_t word, unsigned count, std::string& instructions) {
    while (count-- > 0) {
        instructions += static_cast<char>(word >> (8 * count));
    }
}

std::string instructions_in(Cursor entry) {
    std::string instructions;
    std::uint32_t word = entry.u32();
    std::uint32_t more_words = 0;
    if ((word & compact_entry) == 0) {
        // It names a personality routine. GCC's and Clang's are followed by a count and the usual instructions.
        word = entry.u32();
        more_words = word >> 24U;
        append_low_bytes(word, 3, instructions);
    } else if (word >> 24U == 0x80) {
        append_low_bytes(word, 3, instructions);
    } else {
        more_words = word >> 16U & 0xffU;
        append_low_bytes(word, 2, instructions);
    }
    for (; more_words > 0; --more_words) {
        append_low_bytes(entry.u32(), 4, instructions);
    }
    return instructions;
}

std::string_view file_bytes_from(const ElfFile& file, std::uint64_t address) {
    for (const ElfFile::Section& section : file.sections()) {
        const std::uint64_t offset = address - section.header.sh_addr;
        if ((section.header.sh_flags & SHF_ALLOC) != 0 && section.header.sh_type != SHT_NOBITS &&
            offset < section.header.sh_size) {
            Cursor bytes(file.bytes_of(section.name));
            bytes.take(offset);
            return bytes.rest();
        }
    }
    return {};
}

} // namespace

std::optional<FrameRule> arm_index_rule(const ElfFile& file, std::uint64_t link_address) {
    const ElfFile::Section* section = file.section(".ARM.exidx");
    if (section == nullptr) {
        return std::nullopt;
    }
    const std::string_view index = file.bytes_of(section->name);
    const auto word_at = [&](std::size_t offset) { return Cursor(index.substr(offset)).u32(); };
    const auto target_at = [&](std::size_t offset) {
        return relative_target(section->header.sh_addr + offset, word_at(offset));
    };

    // Entries are in address order, and each holds until the next.
    std::size_t before = 0;
    for (std::size_t limit = index.size() / index_entry_size; before < limit;) {
        const std::size_t middle = before + (limit - before) / 2;
        if ((target_at(middle * index_entry_size) & ~1U) <= link_address) {
            before = middle + 1;
        } else {
            limit = middle;
        }
    }
    const std::size_t content = before * index_entry_size - 4;
    if (before == 0 || word_at(content) == cannot_unwind) {
        return std::nullopt;
    }
    try {
        const bool is_inline = (word_at(content) & compact_entry) != 0;
        return arm_instructions_rule(
            instructions_in(Cursor(is_inline ? index.substr(content, 4) : file_bytes_from(file, target_at(content)))));
    } catch (const Malformed&) {
        return std::nullopt;
    }
}

} // namespace gharial::tools
