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

    /// Once it has died, or its end of the channel has closed: waits for it, and says how it ended, such as "it
    /// crashed".
    virtual std::string reap() = 0;
};

/// "exited with status 3", or "was killed by signal 11 (Segmentation fault)".
std::string wait_status_text(int status);

} // namespace gharial::core
