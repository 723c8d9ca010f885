#pragma once

#include "tools/capture/decoder.hpp"
#include "tools/capture/manifest.hpp"

namespace gharial::tools {

/// A capture on disk, which can be replayed any number of times.
class Capture {
public:
    /// Throws an Error if `directory` is not a capture. Damaged data is not an error: replay() reports it.
    explicit Capture(std::string directory);

    const std::string& directory() const { return directory_; }
    const Manifest& manifest() const { return manifest_; }
    const CaptureIndex& index() const { return index_; }

    Outcome replay(const Sinks& sinks, Depth depth) const;

private:
    std::string directory_;
    RegularFile data_;
    Manifest manifest_;
    CaptureIndex index_;
};

} // namespace gharial::tools
