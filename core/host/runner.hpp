#pragma once

#include "core/provider/server.hpp"

namespace gharial::core {

/// The thread or process on which a provider's server runs.
class Runner {
public:
    /// Each throws Error.
    static std::unique_ptr<Runner> on_thread(ServerEnds ends, std::shared_ptr<SystemCalls> calls);
    static std::unique_ptr<Runner> in_process(const ServerEnds& ends, const std::string& program);

    /// Kills a process that has not ended. A thread cannot be killed, so it is left behind with all that it uses.
    virtual ~Runner() = default;

    /// A process may die while one that it forked keeps its channel open.
    virtual bool has_died() { return false; }

    /// Kills a process, without waiting for it.
    virtual void kill() {}

    /// The memory that a process has taken for itself, apart from a ring of this size.
    virtual std::uint64_t memory_used(std::uint64_t /*ring_bytes*/) const { return 0; }

    struct End {
        std::string text; ///< "its process exited with status 3"
        bool is_orderly = false;
    };
    /// Once it has died, or its end of the channel has closed: waits for it, a process only until the deadline.
    virtual End reap(std::uint64_t deadline) = 0;
};

/// "exited with status 3", or "was killed by signal 11 (Segmentation fault)".
std::string wait_status_text(int status);

} // namespace gharial::core
