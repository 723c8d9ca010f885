#pragma once

#include "tools/capture/mapped_bytes.hpp"

#include <gelf.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gharial::tools {

/// An executable, a shared library or a debug file. It keeps no descriptor open.
class ElfFile {
public:
    /// Null unless `path` is a regular file that holds ELF.
    static std::unique_ptr<ElfFile> open(const std::string& path);
    static std::unique_ptr<ElfFile> from_mapping(MappedBytes bytes);
    static std::unique_ptr<ElfFile> from_image(std::string bytes);

    struct Section {
        Elf_Scn* handle;
        GElf_Shdr header;
        std::string_view name;
    };

    struct DebugLink {
        std::string name;
        std::uint32_t checksum;
    };

    Elf* handle() const { return elf_.get(); }
    std::uint16_t machine() const { return machine_; }
    std::uint64_t entry_point() const { return entry_point_; }

    /// By section index.
    const std::vector<Section>& sections() const { return sections_; }
    /// Null unless the file has the section's bytes.
    const Section* section(std::string_view name) const;
    /// Empty if there is no such section.
    std::string_view bytes_of(std::string_view name) const;
    bool has_symbol_table() const { return section(".symtab") != nullptr; }
    bool has_debug_info() const { return section(".debug_info") != nullptr || section(".zdebug_info") != nullptr; }
    std::vector<GElf_Phdr> code_segments() const;
    /// False for a debug file, which keeps the headers but not the bytes.
    bool has_code() const;

    std::string_view build_id() const;
    std::optional<DebugLink> debug_link() const;
    std::uint32_t checksum() const;

private:
    bool adopt(Elf* elf);

    MappedBytes mapping_;
    std::string image_;
    std::unique_ptr<Elf, decltype(&elf_end)> elf_{nullptr, elf_end};
    std::uint16_t machine_ = EM_NONE;
    std::uint64_t entry_point_ = 0;
    std::vector<Section> sections_;
};

} // namespace gharial::tools
