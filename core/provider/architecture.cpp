#include "core/provider/architecture.hpp"

#include "core/base/format.hpp"
#include "core/base/unique_fd.hpp"

#include <elf.h>
#include <fcntl.h>

#include <cstring>

namespace gharial::core {
namespace {

#if defined(__x86_64__)
constexpr int sibling_machine = EM_386;
#elif defined(__i386__)
constexpr int sibling_machine = EM_X86_64;
#elif defined(__aarch64__)
constexpr int sibling_machine = EM_ARM;
#elif defined(__arm__)
constexpr int sibling_machine = EM_AARCH64;
#elif defined(__riscv)
constexpr int sibling_machine = EM_RISCV;
#else
constexpr int sibling_machine = -1;
#endif

/// The part of an ELF header that is the same for both word sizes.
struct ElfStart {
    unsigned char ident[EI_NIDENT];
    std::uint16_t type;
    std::uint16_t machine;
};

std::optional<ElfStart> read_elf_start(const char* path) {
    ElfStart start{};
    const UniqueFd file(::open(path, O_RDONLY | O_CLOEXEC));
    if (::read(file.get(), &start, sizeof start) != sizeof start || std::memcmp(start.ident, ELFMAG, SELFMAG) != 0) {
        return std::nullopt;
    }
    return start;
}

int bits_of(const ElfStart& start) {
    return start.ident[EI_CLASS] == ELFCLASS64 ? 64 : 32;
}

std::string architecture_of(const ElfStart& start) {
    const int bits = bits_of(start);
    switch (start.machine) {
    case EM_AARCH64: return "arm64";
    case EM_ARM: return "32-bit Arm";
    case EM_X86_64: return "x86-64";
    case EM_386: return "32-bit x86";
    case EM_RISCV: return formatted("{}-bit RISC-V", bits);
    default: return formatted("{}-bit ELF machine {}", bits, start.machine);
    }
}

} // namespace

std::string architecture_mismatch(const std::string& plugin) {
    const auto theirs = read_elf_start(plugin.c_str());
    const auto ours = read_elf_start("/proc/self/exe");
    if (!theirs || !ours || architecture_of(*theirs) == architecture_of(*ours)) {
        return {};
    }
    return formatted("it is built for {}, and this gharial for {}", architecture_of(*theirs), architecture_of(*ours));
}

std::optional<int> other_word_size(const std::string& plugin) {
    constexpr int own_bits = sizeof(void*) * 8;
    const auto start = read_elf_start(plugin.c_str());
    if (!start || start->machine != sibling_machine || bits_of(*start) == own_bits) {
        return std::nullopt;
    }
    return bits_of(*start);
}

} // namespace gharial::core
