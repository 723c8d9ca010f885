#pragma once

#include "tools/symbols/binaries.hpp"
#include "tools/symbols/kernel_symbols.hpp"

namespace gharial::tools {

/// The user's vmlinux, placed where the target's kernel ran.
class KernelImage {
public:
    /// With an empty path it holds no address. Throws an Error if the file is not ELF; one for another kernel is
    /// refused with a warning.
    KernelImage(const std::string& path, const KernelSymbols& recorded, const BinaryFinder& finder);

    FileAddress locate(std::uint64_t address) const;
    bool usable() const { return binary_ != nullptr; }

    const std::vector<std::string>& warnings() const { return warnings_; }

private:
    std::unique_ptr<Binary> binary_;
    std::uint64_t shift_ = 0;
    std::vector<std::string> warnings_;
};

} // namespace gharial::tools
