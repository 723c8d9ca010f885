#pragma once

#include "core/buffer/ring_memory.hpp"
#include "core/provider/system_calls.hpp"

namespace gharial::core {

/// What joins a provider to the host.
struct ServerEnds {
    UniqueFd channel;
    std::shared_ptr<RingMemory> ring;
    UniqueFd wake; ///< the writer's eventfd
};

/// Runs one provider on this thread until the host hangs up. The same code serves in the host and in a child.
void serve_provider(ServerEnds ends, std::shared_ptr<SystemCalls> calls);

} // namespace gharial::core
