#pragma once

#include "tools/symbols/binary.hpp"
#include "tools/symbols/symbol_source.hpp"

namespace gharial::tools {

/// An address in the terms of the file that holds it.
struct FileAddress {
    Binary* binary = nullptr; ///< null if no file that is here holds it
    std::uint64_t address = 0;
};

/// False for anonymous memory, and for the kernel's names such as "[vdso]".
bool names_a_file(std::string_view path);

/// The files that processes had mapped. One is read when the first address falls in it.
class Binaries {
public:
    Binaries(const Processes& processes, const BinaryFinder& finder, std::uint64_t page_size)
        : processes_(processes), finder_(finder), page_size_(page_size) {}

    const std::string& path_of(const Mapping& mapping) const { return processes_.files()[mapping.file].path; }
    FileAddress locate(const Mapping& mapping, std::uint64_t address);

    /// Of the files that were needed, by path. Where several had one path, the poorest.
    std::map<std::string, SymbolSource> symbol_sources() const;

    /// Why some files are missing, or could not be checked.
    std::vector<std::string> warnings() const;

private:
    Binary& binary_of(const Mapping& mapping);

    const Processes& processes_;
    const BinaryFinder& finder_;
    std::uint64_t page_size_;
    std::map<std::pair<std::size_t, bool>, std::unique_ptr<Binary>> binaries_;
    std::map<std::string, std::string> problems_; ///< by path
    std::vector<std::string> unchecked_;
};

} // namespace gharial::tools
