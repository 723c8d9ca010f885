#pragma once

#include "core/serve/conversation.hpp"
#include "core/serve/listeners.hpp"

namespace gharial::core {

enum class ServerEnd { signal_while_idle, signal_during_capture, exit_command };

/// Loads the providers once, in a child so that the server stays small, and throws the Error that every client would
/// otherwise get for a mistake in the server's own flags and files.
void check_providers_load(const ServerParts& parts);

/// Forks a process for each client, until a signal or gatord's EXIT. Then it lets the captures finish. It has no timer,
/// so it never wakes while idle. No thread may exist. Throws Error.
ServerEnd run_server(const ServerParts& parts, Listeners& listeners);

/// Serves the one client that is on standard input and output, as through ssh. What a command prints goes to standard
/// error. Returns whether it ended without an error.
bool serve_standard_streams(const ServerParts& parts);

} // namespace gharial::core
