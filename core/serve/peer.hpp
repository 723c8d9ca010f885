#pragma once

#include "core/base/unique_fd.hpp"
#include "core/serve/policy.hpp"

namespace gharial::core {

/// Who is at the other end of a connection.
struct Peer {
    std::string name;         ///< "uid 1000", or a network address without its port
    std::optional<uid_t> uid; ///< on a Unix socket
    std::vector<gid_t> groups;
};

Peer identify_peer(const UniqueFd& socket);

/// Nothing if it is let in.
std::optional<std::string> why_turned_away(const Peer& peer, const ServePolicy& policy);

} // namespace gharial::core
