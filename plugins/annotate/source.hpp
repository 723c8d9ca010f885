#pragma once

#include "plugins/annotate/streams.hpp"

#include <gharial/provider.hpp>

#include <cstdint>

namespace gharial::annotate {

/// What the sources of one capture share. It outlives them.
struct Context {
    const Host& host;
    const Request& request;
    Streams streams{host, request.flight()}; ///< for all messages of Arm's protocol
    std::uint32_t last_stream = 0;

    /// A number for ext/raw.h that no other source uses.
    std::uint32_t new_stream() { return ++last_stream; }
};

/// One way for annotations to arrive, for the length of one capture. A source watches its own descriptors
/// (ext/wake.h), and the provider has no timer, so nothing runs while no program annotates.
class Source {
public:
    Source() = default;
    Source(const Source&) = delete;
    Source& operator=(const Source&) = delete;
    virtual ~Source() = default;

    /// Before a launched command runs.
    virtual void start() {}
    /// Called when any source's descriptor is ready, so it must not block. False if there was nothing to do.
    virtual bool read() = 0;
    /// Says its names and open streams again (ext/restate.h).
    virtual void restate() {}
    /// One more read follows.
    virtual void stop() {}
};

} // namespace gharial::annotate
