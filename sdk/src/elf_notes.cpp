#include <gharial/elf_notes.hpp>

#include <elf.h>

#include <cstring>

namespace gharial {

std::string_view build_id_in_notes(std::string_view notes, std::uint64_t alignment) {
    constexpr std::string_view owner(ELF_NOTE_GNU, sizeof ELF_NOTE_GNU);
    const auto aligned = [alignment](std::uint64_t offset) { return (offset + alignment - 1) & ~(alignment - 1); };
    Elf32_Nhdr note;
    for (std::uint64_t offset = 0; offset + sizeof note <= notes.size();) {
        std::memcpy(&note, &notes[offset], sizeof note);
        const std::uint64_t name = offset + sizeof note;
        const std::uint64_t id = aligned(name + note.n_namesz);
        if (id + note.n_descsz > notes.size()) {
            break;
        }
        if (note.n_type == NT_GNU_BUILD_ID && notes.substr(name, note.n_namesz) == owner) {
            return notes.substr(id, note.n_descsz);
        }
        offset = aligned(id + note.n_descsz);
    }
    return {};
}

} // namespace gharial
