#pragma once

#include "tools/capture/regular_file.hpp"

#include <gelf.h>

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace gharial::tools {

/// An executable, a shared library or a debug file.
class ElfFile {
public:
    /// Null unless `path` is a regular file that holds ELF.
    static std::unique_ptr<ElfFile> open(const std::string& path);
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

    /// By section index.
    const std::vector<Section>& sections() const { return sections_; }
    std::vector<GElf_Phdr> code_segments() const;
    /// False for a debug file, which keeps the headers but not the bytes.
    bool has_code() const;

    std::string_view build_id() const;
    std::optional<DebugLink> debug_link() const;
    std::uint32_t checksum() const;

private:
    bool adopt(Elf* elf);

    std::optional<RegularFile> file_;
    std::string image_;
    std::unique_ptr<Elf, decltype(&elf_end)> elf_{nullptr, elf_end};
    std::uint16_t machine_ = EM_NONE;
    std::vector<Section> sections_;
};

} // namespace gharial::tools
