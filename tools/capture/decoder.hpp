#pragma once

#include "tools/capture/byte_source.hpp"
#include "tools/capture/pass.hpp"

namespace gharial::tools {

struct Damage {
    std::uint64_t offset = 0; ///< of the frame, in uncompressed bytes
    std::string reason;

    std::string text() const;
};

struct Outcome {
    std::optional<Damage> damage; ///< nothing: the capture is complete
    Time latest = 0;
    std::uint64_t unowned_records = 0;
};

/// Sends the sinks every record up to the end or the first damage.
Outcome decode_frames(ByteSource& source, const CaptureIndex& index, const Sinks& sinks, Depth depth);

} // namespace gharial::tools
