#pragma once

#include "core/base/unique_fd.hpp"
#include "core/config/address.hpp"

#include <sys/socket.h>

#include <vector>

namespace gharial::wire {

/// This machine or this user may not make sockets of that family at all, as Android's applications may not.
class NoSuchSockets : public core::Error {
public:
    using Error::Error;
};

/// One for each address that a host's name has; with no host, one that takes both IPv4 and IPv6. `type` is SOCK_STREAM,
/// which listens, or SOCK_DGRAM. A socket file that a dead server left is replaced. Throws Error.
std::vector<core::UniqueFd> bind_sockets(const core::Address& address, int type);

/// Throws Error.
core::UniqueFd connect_to(const core::Address& address, std::uint64_t deadline);

/// Small messages go at once, little waits in the kernel, and a peer that has vanished is noticed after about
/// `seconds`.
void tune_for_protocol(const core::UniqueFd& socket, double seconds);

/// In numbers.
core::Address own_address(const core::UniqueFd& socket);
core::Address peer_address(const core::UniqueFd& socket);

/// Whether other machines can reach an address that is in numbers.
bool is_open_to_network(const core::Address& address);

/// Where `gharial serve` listens unless it is told otherwise. Throws Error.
core::Address usual_socket();

} // namespace gharial::wire
