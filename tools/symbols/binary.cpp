#include "tools/symbols/binary.hpp"

#include "tools/symbols/elf_symbols.hpp"
#include "tools/symbols/plt_symbols.hpp"

namespace gharial::tools {

Binary::Binary(const BinaryFinder::Found& files, std::uint64_t page_size)
    : has_offsets_(files.code != nullptr), page_size_(page_size) {
    if (files.debug) {
        add_function_symbols(*files.debug, symbols_);
    }
    if (files.code) {
        add_function_symbols(*files.code, symbols_);
        add_plt_symbols(*files.code, symbols_);
    }
    symbols_.seal();
    if (const ElfFile* layout = files.code ? files.code.get() : files.debug.get()) {
        for (const GElf_Phdr& segment : layout->code_segments()) {
            segments_.push_back({segment.p_offset, segment.p_vaddr, segment.p_memsz});
        }
    }
}

std::string_view Binary::symbol_at(const Mapping& mapping, std::uint64_t address) const {
    const std::uint64_t into_mapping = address - mapping.start;
    for (const Segment& segment : segments_) {
        if (has_offsets_) {
            const std::uint64_t into_segment = mapping.offset + into_mapping - segment.offset;
            if (into_segment < segment.size) {
                return symbols_.find(segment.address + into_segment);
            }
            continue;
        }
        // A debug file has lost the offsets, so it can place only a mapping that is one whole segment.
        const std::uint64_t first_page = segment.address & ~(page_size_ - 1);
        const std::uint64_t end_page = (segment.address + segment.size + page_size_ - 1) & ~(page_size_ - 1);
        if (end_page - first_page == mapping.end - mapping.start) {
            return symbols_.find(first_page + into_mapping);
        }
    }
    return {};
}

} // namespace gharial::tools
