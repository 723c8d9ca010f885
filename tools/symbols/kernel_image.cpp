#include "tools/symbols/kernel_image.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "tools/capture/build_id.hpp"
#include "tools/symbols/elf_symbols.hpp"

namespace gharial::tools {
namespace {

/// How far KASLR moved the kernel.
std::optional<std::uint64_t> kernel_shift(const ElfFile& image, const KernelSymbols& recorded) {
    for (const std::string_view anchor : {"_stext", "_text", "schedule"}) {
        const auto running = recorded.address_of(anchor);
        const auto linked = symbol_address(image, anchor);
        if (running && linked) {
            return *running - *linked;
        }
    }
    return std::nullopt;
}

} // namespace

KernelImage::KernelImage(const std::string& path, const KernelSymbols& recorded, const BinaryFinder& finder) {
    if (path.empty()) {
        return;
    }
    std::unique_ptr<ElfFile> file = ElfFile::open(path);
    if (!file) {
        throw core::Error(path + " is not an ELF file: --vmlinux takes the uncompressed kernel, not vmlinuz or Image");
    }
    if (recorded.build_id().empty()) {
        warnings_.push_back("the capture has no build id for the kernel, so " + path + " is unchecked");
    } else if (!same_build_id(recorded.build_id(), file->build_id())) {
        warnings_.push_back(core::formatted("{} is not used: it has build id {}, and the capture's kernel has {}", path,
                                            file->build_id().empty() ? "none" : hexadecimal(file->build_id()),
                                            hexadecimal(recorded.build_id())));
        return;
    }
    BinaryFinder::Found found = finder.with_debug_files(std::move(file), path, "/vmlinux");
    const auto shift = kernel_shift(found.debug ? *found.debug : *found.code, recorded);
    if (!shift) {
        warnings_.push_back("the capture does not say where the kernel was loaded, so names from " + path +
                            " are right only if KASLR was off");
    }
    shift_ = shift.value_or(0);
    binary_ = std::make_unique<Binary>(std::move(found), 1);
}

FileAddress KernelImage::locate(std::uint64_t address) const {
    const bool covered = binary_ && !binary_->symbol_at(address - shift_).empty();
    return covered ? FileAddress{binary_.get(), address - shift_} : FileAddress{};
}

} // namespace gharial::tools
