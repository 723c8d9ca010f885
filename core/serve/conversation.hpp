#pragma once

#include "core/host/registry.hpp"
#include "core/serve/client_link.hpp"
#include "core/serve/peer.hpp"
#include "core/serve/supervisor.hpp"

namespace gharial::core {

/// All that the server shares with the processes that it forks.
struct ServerParts {
    const Environment& environment;
    const ServePolicy& policy;
    Signals& signals;
    Console& console;
};

struct Visitor {
    wire::Connection connection;
    Peer peer;
    std::optional<std::string> remembered_configuration;
    /// The client's user sees this process's standard error, so nothing need be said twice.
    bool shares_console = false;
};

/// Speaks the protocol with one client, for at most one capture. Returns whether it ended without an error. No thread
/// may exist yet.
bool converse(const ServerParts& server, Visitor visitor, Supervisor& supervisor);

} // namespace gharial::core
