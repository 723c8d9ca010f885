#include "core/serve/peer.hpp"

#include "core/base/format.hpp"
#include "core/wire/sockets.hpp"

#include <algorithm>

namespace gharial::core {
namespace {

/// Empty before Linux 4.13.
std::vector<gid_t> further_groups(const UniqueFd& socket) {
    socklen_t size = 0;
    ::getsockopt(socket.get(), SOL_SOCKET, SO_PEERGROUPS, nullptr, &size);
    std::vector<gid_t> groups(size / sizeof(gid_t));
    if (::getsockopt(socket.get(), SOL_SOCKET, SO_PEERGROUPS, groups.data(), &size) != 0) {
        groups.clear();
    }
    return groups;
}

} // namespace

Peer identify_peer(const UniqueFd& socket) {
    if (wire::own_address(socket).kind == Address::Kind::tcp) {
        return {wire::peer_address(socket).name};
    }
    // If the kernel will not say, it stays a user that nobody is.
    ucred credentials{0, static_cast<uid_t>(-1), static_cast<gid_t>(-1)};
    socklen_t size = sizeof credentials;
    ::getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &credentials, &size);
    Peer peer{formatted("uid {}", credentials.uid), credentials.uid, further_groups(socket)};
    peer.groups.push_back(credentials.gid);
    return peer;
}

std::optional<std::string> why_turned_away(const Peer& peer, const ServePolicy& policy) {
    if (!peer.uid || policy.is_gatord || *peer.uid == 0 || *peer.uid == ::geteuid() ||
        std::find(policy.users.begin(), policy.users.end(), *peer.uid) != policy.users.end() ||
        std::find_first_of(peer.groups.begin(), peer.groups.end(), policy.groups.begin(), policy.groups.end()) !=
            peer.groups.end()) {
        return std::nullopt;
    }
    return formatted("{} may not use this server; start it with --allow-user or --allow-group", peer.name);
}

} // namespace gharial::core
