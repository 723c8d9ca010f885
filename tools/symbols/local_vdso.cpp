#include "tools/symbols/local_vdso.hpp"

#include "core/base/files.hpp"

#include <gharial/elf_notes.hpp>

#include <link.h>
#include <sys/auxv.h>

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
    const std::string notes = core::read_kernel_file("/sys/kernel/notes").value_or("");
    return std::string(build_id_in_notes(notes));
}

} // namespace gharial::tools
