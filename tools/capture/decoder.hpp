#pragma once

#include "tools/capture/byte_source.hpp"
#include "tools/capture/pass.hpp"

namespace gharial::tools {

struct Damage {
    std::uint64_t offset = 0; ///< of the frame, in uncompressed bytes
    std::string reason;

    std::string text() const;
    static std::optional<Damage> from_text(std::string_view text);
};

struct Outcome {
    std::optional<Damage> damage; ///< nothing: the capture is complete
    Time latest = 0;
    std::uint64_t unowned_records = 0;
};

/// Sends the sinks every record up to the end or the first damage.
Outcome decode_frames(ByteSource& source, const CaptureIndex& index, const Sinks& sinks, Depth depth);

/// Decodes frames one at a time, as they arrive. `index` must be the first of the sinks.
class FrameStream {
public:
    FrameStream(const CaptureIndex& index, Sinks sinks);
    ~FrameStream();

    /// Throws Malformed.
    void decode(std::string_view frame);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace gharial::tools
