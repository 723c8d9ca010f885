#pragma once

#include "tools/process/processes.hpp"

namespace gharial::tools {

/// Without the kernel's " (deleted)".
std::string path_on_disk(const MappedFile& file);

/// What a file from the target is called in the binaries folder: its build id, or else a hash of its path.
std::string fetched_name(const MappedFile& file);

/// The ELF files in a capture's binaries folder, and beside its data, where gatord puts images.
class CaptureBinaries {
public:
    explicit CaptureBinaries(std::string directory);

    /// Those with the build id, whatever their names; and then where one of that path would be.
    std::vector<std::string> places_of(const std::string& path, std::string_view build_id) const;

private:
    std::string directory_;
    std::multimap<std::string, std::string, std::less<>> by_id_; ///< as much of it as perf keeps
};

} // namespace gharial::tools
