#pragma once

#include "core/base/console.hpp"
#include "core/base/unique_fd.hpp"
#include "core/config/address.hpp"

#include <vector>

namespace gharial::core {

/// The sockets that a server takes clients on, and those on which it answers Streamline's search for targets.
class Listeners {
public:
    Listeners() = default;
    Listeners(const Listeners&) = delete;
    Listeners& operator=(const Listeners&) = delete;
    /// Removes the socket files that it made.
    ~Listeners();

    /// Throws wire::NoSuchSockets, or any other Error.
    void listen_on(const Address& address);
    /// Takes the sockets that a service manager has opened for this process. Throws Error.
    void take_activated();
    /// Answers searches, by UDP on the interfaces where there is a TCP socket. Throws Error.
    void answer_searches();
    /// Names each socket, and warns of those that the network can reach.
    void announce(Console& console, bool allows_command) const;

    const std::vector<UniqueFd>& streams() const { return streams_; }
    struct Beacon {
        UniqueFd socket;
        std::uint16_t tcp_port;
    };
    const std::vector<Beacon>& beacons() const { return beacons_; }
    /// In a child: closes the sockets, and leaves their files.
    void abandon();

private:
    std::vector<UniqueFd> streams_;
    std::vector<Beacon> beacons_;
    std::vector<std::string> files_;
};

} // namespace gharial::core
