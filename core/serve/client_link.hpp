#pragma once

#include "core/capture/signals.hpp"
#include "core/wire/connection.hpp"
#include "core/wire/protocol.hpp"

namespace gharial::core {

/// The server's end of one connection. No wait outlasts the board's `client_timeout`.
class ClientLink {
public:
    ClientLink(wire::Connection connection, Signals& signals, double timeout_seconds);

    /// False if it never came. Lines before the client's greeting are dropped.
    bool await_greeting();
    /// Throws Error if none comes in time, the client has gone, or a signal ends the server.
    wire::Message await_command();

    /// Queues it, and waits until all has gone or the link has failed.
    void reply(wire::Response type, std::string_view body = {});
    /// Sends what it can without waiting, and notices a client that has stopped reading.
    void send_some();
    void await_unsent_at_most(std::size_t bytes);
    /// Once set, nothing more is sent.
    const std::optional<std::string>& failure() const { return failure_; }

    /// Sends the rest, and gives the client time to read it.
    void close();

    wire::Connection& connection() { return connection_; }
    const wire::Connection& connection() const { return connection_; }

private:
    std::optional<int> take_ending_signal();

    wire::Connection connection_;
    Signals& signals_;
    std::uint64_t timeout_;
    std::uint64_t last_progress_;
    std::size_t last_in_transit_ = 0;
    std::optional<std::string> failure_;
};

} // namespace gharial::core
