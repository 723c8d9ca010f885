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

/// The descriptors at which a child process finds them.
constexpr int child_channel_fd = 3;
constexpr int child_ring_fd = 4;
constexpr int child_wake_fd = 5;

/// Runs one provider on this thread until the host hangs up. The same code serves in the host and in a child.
void serve_provider(ServerEnds ends, SystemCalls& calls);

} // namespace gharial::core
