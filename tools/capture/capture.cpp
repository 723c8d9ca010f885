#include "tools/capture/capture.hpp"

#include "core/apc/format.hpp"
#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "tools/sampler/sampler_source.hpp"

#include <sys/stat.h>

#include <cerrno>

namespace gharial::tools {
namespace {

std::string find_data_file(const std::string& directory) {
    struct stat status {};
    if (::stat(directory.c_str(), &status) != 0) {
        throw core::system_failure("cannot open " + directory, errno);
    }
    if (SamplerSource::wrote(directory)) {
        return directory;
    }
    if (!S_ISDIR(status.st_mode)) {
        throw core::Error(directory + " is not a capture: a capture is a directory, so unpack an archive first");
    }
    for (const std::string_view name : {apc::data_file, apc::compressed_data_file}) {
        std::string path = core::formatted("{}/{}", directory, name);
        if (::stat(path.c_str(), &status) == 0 || errno != ENOENT) {
            return path;
        }
    }
    throw core::Error(core::formatted("{} is not a capture: it has no data file ({} or {})", directory, apc::data_file,
                                      apc::compressed_data_file));
}

} // namespace

Capture::Capture(std::string directory)
    : directory_(std::move(directory)), data_(std::in_place, find_data_file(directory_)),
      sampler_(std::make_shared<SamplerSource>(data_->path() == directory_)) {
    Outcome first_pass;
    if (sampler_->is_file()) {
        SamplerSource::feed_file(*data_, *sampler_);
    } else {
        manifest_ = read_manifest(directory_);
        first_pass = replay_frames({&index_, &names_, sampler_.get()}, Depth::declarations);
    }
    if (sampler_->has_data()) {
        sampler_->declare(first_pass, manifest_, index_, names_);
    } else {
        sampler_.reset();
    }
    apply_grants();
}

void Capture::apply_grants() {
    for (const auto& [key, granted] : index_.granted()) {
        CounterLabel& counter = manifest_.counters[key];
        counter.name = counter.name.empty() ? granted.name : counter.name;
        // The XML's multiplier fits the rounded copies, and we read the exact values.
        counter.multiplier = granted.multiplier;
    }
}

Outcome Capture::replay(const Sinks& sinks, Depth depth) const {
    const bool is_file = sampler_ && sampler_->is_file();
    Outcome outcome = is_file ? Outcome{} : replay_frames(sinks, depth);
    const auto feed = [&](Sink& sink) {
        if (is_file) {
            SamplerSource::feed_file(*data_, sink);
        } else {
            replay_frames({&sink}, Depth::declarations);
        }
    };
    if (sampler_) {
        sampler_->replay(feed, index_, sinks, depth, outcome);
    }
    return outcome;
}

Outcome Capture::replay_frames(const Sinks& sinks, Depth depth) const {
    if (!data_) {
        throw core::Error("a capture that is still arriving cannot be replayed");
    }
    const auto source = data_->path().ends_with(apc::compressed_data_file) ? zstd_bytes(*data_) : plain_bytes(*data_);
    return decode_frames(*source, index_, sinks, depth);
}

} // namespace gharial::tools
