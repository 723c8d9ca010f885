#pragma once

#include "core/cli/arguments.hpp"
#include "core/config/session.hpp"
#include "core/wire/connection.hpp"
#include "tools/remote/context.hpp"

#include <memory>

namespace gharial::tools {

class Shell;

/// A way to a server. Its destructor undoes what it did on that machine.
class Route {
public:
    Route() = default;
    Route(const Route&) = delete;
    Route& operator=(const Route&) = delete;
    virtual ~Route() = default;

    /// The machine, as the user knows it.
    virtual std::string name() const = 0;
    /// Throws Error.
    virtual wire::Connection connect() = 0;
    /// The server has begun to wait for the session's process. Throws Error.
    virtual void start_awaited() {}
    /// Null if the machine's files are out of reach.
    virtual Shell* shell() { return nullptr; }
};

/// For --remote, --ssh, --adb or else this machine. It refuses the flags that the route cannot carry, and leaves in
/// `session` what the client must deliver. Nothing is reached until `connect`. Throws Error.
std::unique_ptr<Route> make_route(const core::Arguments& arguments, core::Session& session, RemoteContext& context);

} // namespace gharial::tools
