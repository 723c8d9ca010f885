#pragma once

#include "core/wire/connection.hpp"

namespace gharial::core {

/// What the process that talks to a client asks of the server that forked it. Each is answered by one message, whose
/// type is 1 for yes.
enum class Errand : std::uint8_t { claim_session, release_session, begin_capture, keep_configuration, end_server };

/// That process's line to the server.
class Supervisor {
public:
    /// With no server, every answer is yes.
    Supervisor() : pid_(::getpid()) {}
    Supervisor(UniqueFd socket, pid_t pid) : line_(std::in_place, std::move(socket), 0), pid_(pid) {}

    bool ask(Errand errand, std::string_view body = {});
    pid_t pid() const { return pid_; }

private:
    std::optional<wire::Connection> line_;
    pid_t pid_;
};

} // namespace gharial::core
