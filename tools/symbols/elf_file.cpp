#include "tools/symbols/elf_file.hpp"

#include "core/base/error.hpp"
#include "tools/capture/regular_file.hpp"

#include <elfutils/libdwelf.h>
#include <zlib.h>

#include <algorithm>

namespace gharial::tools {

std::unique_ptr<ElfFile> ElfFile::open(const std::string& path) {
    try {
        const RegularFile file(path);
        // Files in /proc are regular and claim to be empty, so they are never read: for some, that has effects.
        return from_mapping(MappedBytes(file.descriptor(), 0, file.size()));
    } catch (const core::Error&) {
        return nullptr;
    }
}

std::unique_ptr<ElfFile> ElfFile::from_mapping(MappedBytes bytes) {
    if (bytes.size() < sizeof(Elf32_Ehdr)) {
        return nullptr;
    }
    auto result = std::make_unique<ElfFile>();
    result->mapping_ = std::move(bytes);
    elf_version(EV_CURRENT);
    return result->adopt(elf_memory(result->mapping_.data(), result->mapping_.size())) ? std::move(result) : nullptr;
}

std::unique_ptr<ElfFile> ElfFile::from_image(std::string bytes) {
    auto result = std::make_unique<ElfFile>();
    result->image_ = std::move(bytes);
    elf_version(EV_CURRENT);
    return result->adopt(elf_memory(result->image_.data(), result->image_.size())) ? std::move(result) : nullptr;
}

bool ElfFile::adopt(Elf* elf) {
    elf_.reset(elf);
    GElf_Ehdr header;
    std::size_t count = 0;
    std::size_t names = 0;
    if (elf == nullptr || gelf_getehdr(elf, &header) == nullptr || elf_getshdrnum(elf, &count) != 0) {
        return false;
    }
    machine_ = header.e_machine;
    entry_point_ = header.e_entry;
    elf_getshdrstrndx(elf, &names);
    for (std::size_t i = 0; i < count; ++i) {
        Section entry{.handle = elf_getscn(elf, i)};
        if (gelf_getshdr(entry.handle, &entry.header) == nullptr) {
            break;
        }
        const char* name = elf_strptr(elf, names, entry.header.sh_name);
        entry.name = name != nullptr ? name : "";
        sections_.push_back(entry);
    }
    // What dwz moves out of several debug files is in a relocatable one.
    return header.e_type == ET_EXEC || header.e_type == ET_DYN ||
           (header.e_type == ET_REL && section(".text") == nullptr);
}

const ElfFile::Section* ElfFile::section(std::string_view name) const {
    const auto found = std::find_if(sections_.begin(), sections_.end(), [&](const Section& candidate) {
        return candidate.name == name && candidate.header.sh_type != SHT_NOBITS;
    });
    return found == sections_.end() ? nullptr : &*found;
}

std::string_view ElfFile::bytes_of(std::string_view name) const {
    const Section* found = section(name);
    const Elf_Data* data = found != nullptr ? elf_rawdata(found->handle, nullptr) : nullptr;
    return data != nullptr && data->d_buf != nullptr
               ? std::string_view(static_cast<const char*>(data->d_buf), data->d_size)
               : std::string_view();
}

std::vector<GElf_Phdr> ElfFile::code_segments() const {
    std::vector<GElf_Phdr> segments;
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(handle(), i, &segment) != nullptr; ++i) {
        if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0) {
            segments.push_back(segment);
        }
    }
    return segments;
}

bool ElfFile::has_code() const {
    return std::none_of(sections_.begin(), sections_.end(), [](const Section& candidate) {
        return candidate.name == ".text" && candidate.header.sh_type == SHT_NOBITS;
    });
}

std::string_view ElfFile::build_id() const {
    const void* bytes = nullptr;
    const ssize_t size = dwelf_elf_gnu_build_id(handle(), &bytes);
    return size > 0 ? std::string_view(static_cast<const char*>(bytes), size) : std::string_view();
}

std::optional<ElfFile::DebugLink> ElfFile::debug_link() const {
    GElf_Word checksum = 0;
    const char* name = dwelf_elf_gnu_debuglink(handle(), &checksum);
    return name != nullptr ? std::optional(DebugLink{name, checksum}) : std::nullopt;
}

std::uint32_t ElfFile::checksum() const {
    std::size_t size = 0;
    const char* bytes = elf_rawfile(handle(), &size);
    return static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes), size));
}

} // namespace gharial::tools
