#pragma once

// Who is at the other end of a socket. These are real processes, so --root has no say.

#include "plugins/annotate/handle.hpp"

#include <gharial/annotate_wire/stream.hpp>
#include <gharial/request.hpp>

namespace gharial::annotate {

struct Peer {
    std::int32_t pid = 0;      ///< 0 over TCP, and for a process outside our pid namespace
    std::optional<uid_t> user; ///< nothing over TCP
};

Peer peer_of(const Handle& socket);

/// Anyone can reach an abstract socket. A capture of some processes takes only those, their descendants, and the
/// programs of root and of its own user.
bool may_annotate(const Peer& peer, const Request& request);

/// A program in a container gives the ids that it sees, and samples have ours.
annotate_wire::Hello with_our_ids(annotate_wire::Hello hello, std::int32_t peer_pid);

} // namespace gharial::annotate
