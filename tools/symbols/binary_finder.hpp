#pragma once

#include "tools/capture/kept_files.hpp"
#include "tools/symbols/capture_binaries.hpp"
#include "tools/symbols/debuginfod.hpp"
#include "tools/symbols/symbol_options.hpp"

#include <memory>
#include <optional>

namespace gharial::tools {

class ElfFile;

/// What the capture says about the machine that it came from.
struct Target {
    std::string machine; ///< as `uname -m` gives it
    std::string kernel_build_id;
    std::string capture_directory;
};

/// The last word of "Linux host 6.1.0 #1 SMP aarch64 GNU/Linux" that is not the name of the system.
std::string machine_in(std::string_view uname);

/// Finds the files on this machine that are the ones a capture names, and refuses those that are not.
class BinaryFinder {
public:
    BinaryFinder(SymbolOptions options, Target target, const KeptFiles& kept);

    struct Found {
        std::unique_ptr<ElfFile> code;         ///< the file as it was mapped, or null
        std::unique_ptr<ElfFile> debug;        ///< its separate symbols, or null
        std::unique_ptr<ElfFile> shared_debug; ///< what dwz moved out of its debug information, or null
        std::string problem;                   ///< why there is neither code nor debug
    };

    Found find(const MappedFile& file) const;

    /// This machine's vdso if the capture shows that the target's was the same.
    Found find_vdso(const MappedFile& file, bool is_64_bit) const;

    /// Adds the debug files of `code`, which lies at `place` here and at `path` on the target.
    Found with_debug_files(std::unique_ptr<ElfFile> code, const std::string& place, const std::string& path) const;

    std::vector<std::string> warnings() const;

private:
    std::vector<std::string> places_of(const std::string& path, std::string_view build_id) const;
    std::vector<std::string> places_by_id(std::string_view build_id) const;
    std::string objection(const ElfFile& candidate, const MappedFile& wanted) const;
    std::vector<std::string> debug_places(const ElfFile& code, const std::string& place, const std::string& path) const;
    std::unique_ptr<ElfFile> find_debug_file(const ElfFile& code, const std::string& place,
                                             const std::string& path) const;
    std::unique_ptr<ElfFile> find_shared_debug_file(const ElfFile& debug) const;
    std::unique_ptr<ElfFile> download(Debuginfod::Kind kind, std::string_view build_id) const;

    SymbolOptions options_;
    Target target_;
    const KeptFiles& kept_;
    CaptureBinaries in_capture_;
    std::optional<Debuginfod> debuginfod_;
    std::vector<std::string> debug_roots_;
};

} // namespace gharial::tools
