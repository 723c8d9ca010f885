#pragma once

#include "tools/remote/client.hpp"

namespace gharial::tools {

/// Records `session` on whichever kind of server the route leads to. Throws Error, as Client does.
void capture_remotely(Route& route, const core::Session& session, CaptureReceiver& receiver, RemoteContext& context);

} // namespace gharial::tools
