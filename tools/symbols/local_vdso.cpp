#include "tools/symbols/local_vdso.hpp"

#include "tools/capture/cursor.hpp"

#include <link.h>
#include <sys/auxv.h>

#include <fstream>

namespace gharial::tools {

std::string local_vdso_image() {
    const auto* header = reinterpret_cast<const ElfW(Ehdr)*>(getauxval(AT_SYSINFO_EHDR));
    if (header == nullptr) {
        return {};
    }
    // The section headers come last.
    return {reinterpret_cast<const char*>(header), header->e_shoff + header->e_shnum * header->e_shentsize};
}

std::string local_kernel_build_id() {
    std::ifstream file("/sys/kernel/notes", std::ios::binary);
    std::string bytes(4096, '\0');
    file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    bytes.resize(static_cast<std::size_t>(file.gcount()));

    Cursor notes(bytes);
    const auto take_padded = [&](std::uint32_t size) { return notes.take((size + 3ULL) & ~3ULL).substr(0, size); };
    try {
        while (!notes.empty()) {
            const auto note = notes.raw<Elf32_Nhdr>();
            const std::string_view owner = take_padded(note.n_namesz);
            const std::string_view content = take_padded(note.n_descsz);
            if (note.n_type == NT_GNU_BUILD_ID && owner.starts_with("GNU")) {
                return std::string(content);
            }
        }
    } catch (const Malformed&) {
        return {};
    }
    return {};
}

} // namespace gharial::tools
