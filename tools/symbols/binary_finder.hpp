#pragma once

#include "tools/process/processes.hpp"

#include <memory>

namespace gharial::tools {

class ElfFile;

struct SymbolPaths {
    std::string sysroot; ///< a copy of the target's root; empty for this machine's
    std::vector<std::string> debug_directories;
};

/// What the capture says about the machine that it came from.
struct Target {
    std::string uname;
    std::string kernel_build_id;
    std::string capture_directory; ///< gatord copies images there
    std::uint64_t page_size = 4096;
};

/// Finds the files on this machine that are the ones a capture names, and refuses those that are not.
class BinaryFinder {
public:
    BinaryFinder(SymbolPaths paths, Target target);

    struct Found {
        std::unique_ptr<ElfFile> code;  ///< the file as it was mapped, or null
        std::unique_ptr<ElfFile> debug; ///< its separate symbols, or null
        std::string problem;            ///< why there is neither
    };

    Found find(const MappedFile& file) const;

    /// This machine's vdso if the capture shows that the target's was the same.
    Found find_vdso(const MappedFile& file, bool is_64_bit) const;

private:
    std::vector<std::string> places_of(const std::string& path, std::string_view build_id) const;
    std::vector<std::string> places_by_id(std::string_view build_id) const;
    std::string objection(const ElfFile& candidate, const MappedFile& wanted) const;
    std::unique_ptr<ElfFile> find_debug_file(const ElfFile& code, const std::string& place,
                                             const std::string& path) const;

    SymbolPaths paths_;
    Target target_;
    std::vector<std::string> debug_roots_;
};

} // namespace gharial::tools
