#include "tools/symbols/binary.hpp"

#include "tools/symbols/elf_symbols.hpp"
#include "tools/symbols/plt_symbols.hpp"

namespace gharial::tools {

Binary::Binary(BinaryFinder::Found files, std::uint64_t page_size) : files_(std::move(files)), page_size_(page_size) {
    for (const ElfFile* file : {debug_file(), code()}) {
        if (file != nullptr) {
            add_function_symbols(*file, symbols_);
            described_by_ = described_by_ == nullptr && file->has_debug_info() ? file : described_by_;
        }
    }
    if (files_.code) {
        add_plt_symbols(*files_.code, symbols_);
    }
    symbols_.seal();
    if (const ElfFile* layout = files_.code ? code() : debug_file()) {
        for (const GElf_Phdr& segment : layout->code_segments()) {
            segments_.push_back({segment.p_offset, segment.p_vaddr, segment.p_memsz});
        }
    }
}

std::optional<std::uint64_t> Binary::link_address(const Mapping& mapping, std::uint64_t address) const {
    const std::uint64_t into_mapping = address - mapping.start;
    for (const Segment& segment : segments_) {
        if (files_.code) {
            const std::uint64_t into_segment = mapping.offset + into_mapping - segment.offset;
            if (into_segment < segment.size) {
                return segment.address + into_segment;
            }
            continue;
        }
        // A debug file has lost the offsets, so it can place only a mapping that is one whole segment.
        const std::uint64_t first_page = segment.address & ~(page_size_ - 1);
        const std::uint64_t end_page = (segment.address + segment.size + page_size_ - 1) & ~(page_size_ - 1);
        if (end_page - first_page == mapping.end - mapping.start) {
            return first_page + into_mapping;
        }
    }
    return std::nullopt;
}

DebugInfo* Binary::debug_info() {
    if (!debug_info_ && described_by_ != nullptr) {
        debug_info_ = std::make_unique<DebugInfo>(*described_by_, files_.shared_debug.get());
    }
    return debug_info_.get();
}

} // namespace gharial::tools
