#pragma once

#include "tools/capture/decoder.hpp"
#include "tools/capture/manifest.hpp"
#include "tools/capture/source_names.hpp"

namespace gharial::tools {

class SamplerSource;

/// A capture on disk, which can be replayed any number of times.
class Capture {
public:
    /// Throws an Error if `directory` is neither a capture nor a file of the thread sampler's. Damaged data is not an
    /// error: replay() reports it.
    explicit Capture(std::string directory);

    /// One that is still arriving, and cannot be replayed. Its frames go to declarations() before any other sink.
    explicit Capture(Manifest manifest) : manifest_(std::move(manifest)) {}
    Sink& declarations() { return index_; }
    const SourceNames& names() const { return names_; }
    /// Brings the manifest into line with what the data has declared.
    void apply_grants();

    const std::string& directory() const { return directory_; }
    const Manifest& manifest() const { return manifest_; }
    const CaptureIndex& index() const { return index_; }
    /// Null without the thread sampler's data.
    SamplerSource* sampler() const { return sampler_.get(); }

    Outcome replay(const Sinks& sinks, Depth depth) const;

private:
    Outcome replay_frames(const Sinks& sinks, Depth depth) const;

    std::string directory_;
    std::optional<RegularFile> data_;
    Manifest manifest_;
    CaptureIndex index_;
    SourceNames names_;
    std::shared_ptr<SamplerSource> sampler_;
};

} // namespace gharial::tools
