#pragma once

#include "core/config/session.hpp"

#include <sys/types.h>

#include <functional>

namespace gharial::core {

/// What a server lets its clients do.
struct ServePolicy {
    /// What each client's session starts from.
    Session session;
    /// Runs after the client's own settings, so that the server's flags win.
    std::function<void(Session&)> apply_flags;
    /// May throw Error to refuse a capture that is about to start.
    std::function<void(const Session&)> check_session;
    bool allows_command = false;

    /// On a Unix socket: who is let in beside root and the server's own user.
    std::vector<uid_t> users;
    std::vector<gid_t> groups;

    /// As gatord: one session at a time, any local user is let in, and EXIT ends the server.
    bool is_gatord = false;
    /// Keeps a delivered configuration between runs. Without it, each peer's is kept in memory.
    std::string configuration_path;
    /// Where to write each capture's messages, which the client is also sent; empty for neither.
    std::string log_path;
};

} // namespace gharial::core
