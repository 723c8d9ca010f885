#pragma once

#include "core/apc/capture_directory.hpp"
#include "tools/process/processes.hpp"
#include "tools/remote/shell.hpp"

namespace gharial::tools {

class Fetcher;

/// Copies the files that a finished capture needs for its symbols into its binaries folder. The capture stands without
/// them, so every failure is only a warning.
void fetch_binaries(const Shell& shell, const core::CaptureDirectory& directory);

/// The same for a capture that has no directory: one file at a time, into a temporary one.
class FetchedBinaries {
public:
    /// Each throws Error.
    explicit FetchedBinaries(const Shell& shell);
    ~FetchedBinaries();
    /// Warns of a file that cannot be had.
    void fetch(const MappedFile& file);

    const std::string& directory() const { return directory_.path(); }

private:
    core::CaptureDirectory directory_;
    std::unique_ptr<Fetcher> fetcher_;
};

} // namespace gharial::tools
