#include "plugins/cpu_pmu/build_id.hpp"

#include "plugins/cpu_pmu/regular_file.hpp"

#include <gharial/elf_notes.hpp>

#include <elf.h>

#include <algorithm>
#include <cstring>
#include <limits>

namespace gharial::cpu {
namespace {

using Bytes = std::vector<std::uint8_t>;

// Any process can map any file, so nothing in one is trusted.
constexpr std::size_t most_segments = 256;
constexpr std::uint64_t most_note_bytes = 16384;
constexpr std::size_t longest_id = 64;

/// Empty unless all of them are there.
template <typename Item>
std::vector<Item> read_items(const Host& host, const File& file, std::uint64_t offset, std::size_t count) {
    std::vector<Item> items(count);
    const auto size = static_cast<std::int64_t>(count * sizeof(Item));
    if (offset > static_cast<std::uint64_t>(std::numeric_limits<std::int64_t>::max()) ||
        host.system(&gharial_host_system::read, file.fd(), items.data(), size, offset) != size) {
        items.clear();
    }
    return items;
}

template <typename Header, typename Segment>
Bytes id_in_segments(const Host& host, const File& file) {
    const auto header = read_items<Header>(host, file, 0, 1);
    if (header.empty() || header[0].e_phentsize != sizeof(Segment) || header[0].e_phnum > most_segments) {
        return {};
    }
    for (const Segment& segment : read_items<Segment>(host, file, header[0].e_phoff, header[0].e_phnum)) {
        if (segment.p_type != PT_NOTE) {
            continue;
        }
        const std::size_t size = std::min<std::uint64_t>(segment.p_filesz, most_note_bytes);
        const std::vector<char> notes = read_items<char>(host, file, segment.p_offset, size);
        const std::string_view id = build_id_in_notes({notes.data(), notes.size()}, segment.p_align == 8 ? 8 : 4);
        if (!id.empty() && id.size() <= longest_id) {
            return {id.begin(), id.end()};
        }
    }
    return {};
}

} // namespace

Bytes read_build_id(const Host& host, const std::string& path) {
    const auto opened = open_regular_file(host, path);
    return opened ? read_build_id(host, opened->file) : Bytes();
}

Bytes read_build_id(const Host& host, const File& file) {
    const Bytes identity = file ? read_items<std::uint8_t>(host, file, 0, EI_NIDENT) : Bytes();
    if (identity.empty() || std::memcmp(identity.data(), ELFMAG, SELFMAG) != 0) {
        return {};
    }
    return identity[EI_CLASS] == ELFCLASS64 ? id_in_segments<Elf64_Ehdr, Elf64_Phdr>(host, file)
                                            : id_in_segments<Elf32_Ehdr, Elf32_Phdr>(host, file);
}

} // namespace gharial::cpu
