#pragma once

#include "plugins/annotate/handle.hpp"

#include <gharial/host.hpp>

#include <vector>

namespace gharial::annotate {

/// What a connection is for.
enum class Role : std::uint8_t {
    data,   ///< a thread's messages
    parent, ///< tells a process that a capture runs
    queue,  ///< another capture, which waits for the addresses
};

struct Listener {
    Role role;
    Handle socket;
};

/// Where the options say to listen.
struct Addresses {
    /// Throws if an option makes no sense.
    explicit Addresses(const Host& host);

    std::string name;              ///< of the abstract socket for data, from which the others follow; empty for none
    std::uint16_t parent_port = 0; ///< 0: no TCP
    std::uint16_t data_port = 0;
};

/// One of the three is set.
struct Claim {
    std::vector<Listener> listeners;
    Handle holder; ///< a connection to the capture that has them. A byte says that a program came; its end, try again
    int error = 0; ///< EADDRINUSE: they belong to something that is not gharial
    bool is_changing_hands = false; ///< with that error: another capture may be halfway through opening or closing them
};

/// The addresses are one to a network namespace. `follows_holder`: a capture that had them has just ended.
Claim claim(const Addresses& addresses, const Host& host, bool follows_holder = false);

} // namespace gharial::annotate
