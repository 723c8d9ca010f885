#include "core/provider/library.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "core/base/unique_fd.hpp"
#include "core/provider/linked.hpp"

#include <boost/dll/shared_library.hpp>

#include <elf.h>
#include <fcntl.h>

#include <cstring>
#include <optional>

namespace gharial::core {
namespace {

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

std::string architecture_of(const ElfStart& start) {
    const int bits = start.ident[EI_CLASS] == ELFCLASS64 ? 64 : 32;
    switch (start.machine) {
    case EM_AARCH64: return "arm64";
    case EM_ARM: return "32-bit Arm";
    case EM_X86_64: return "x86-64";
    case EM_386: return "32-bit x86";
    case EM_RISCV: return formatted("{}-bit RISC-V", bits);
    default: return formatted("{}-bit ELF machine {}", bits, start.machine);
    }
}

/// glibc says that a file for another architecture does not exist.
std::string architecture_hint(const std::string& path) {
    const auto plugin = read_elf_start(path.c_str());
    const auto agent = read_elf_start("/proc/self/exe");
    if (!plugin || !agent || architecture_of(*plugin) == architecture_of(*agent)) {
        return {};
    }
    return formatted("it is built for {}, and this gharial for {}; the loader says: ", architecture_of(*plugin),
                     architecture_of(*agent));
}

gharial_provider checked_table(const gharial_provider* table, const std::string& path) {
    if (table == nullptr || !GHARIAL_HAS(gharial_provider, table, read)) {
        throw Error(path + ": gharial_entry gave no table, or one whose size is not set");
    }
    if (table->abi_version != GHARIAL_ABI_VERSION) {
        throw Error(formatted("{}: it is built for version {} of the provider ABI, and this gharial has version {}",
                              path, table->abi_version, GHARIAL_ABI_VERSION));
    }
    gharial_provider known{};
    std::memcpy(&known, table, std::min<std::size_t>(table->size, sizeof known));
    if (known.describe == nullptr || known.read == nullptr) {
        throw Error(path + ": its table lacks describe or read");
    }
    return known;
}

} // namespace

gharial_provider load_provider_library(const std::string& path) {
    for (const LinkedProvider& linked : linked_providers()) {
        if (path == linked.name) {
            return checked_table(linked.entry(), path);
        }
    }
    // Binding everything now names a missing symbol at once, instead of crashing in the middle of a capture.
    const auto mode = static_cast<boost::dll::load_mode::type>(RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    std::error_code failure;
    const boost::dll::shared_library library(path, failure, mode);
    if (failure) {
        const char* said = ::dlerror();
        const std::string text = said != nullptr ? said : failure.message();
        throw Error(formatted("cannot load {}: {}{}", path, architecture_hint(path), text));
    }
    if (!library.has("gharial_entry")) {
        throw Error(path + " is not a provider: it does not export gharial_entry");
    }
    return checked_table(library.get<const gharial_provider*()>("gharial_entry")(), path);
}

} // namespace gharial::core
