#pragma once

// The bodies of the commands that we add: entries of the form KEY=VALUE, each ended by a NUL. A value is any bytes
// but NUL, so a command's words arrive as they were typed.

#include "core/config/query.hpp"
#include "core/config/session.hpp"

namespace gharial::wire {

/// What to record. It leaves out what only the client can use: the output, images and the names of files.
std::string encode_session(const core::Session& session);
/// Over `session`, whose own provider options stay. Throws Error.
void decode_session(std::string_view body, core::Session& session);

std::string encode_query(const core::Query& query);
/// Throws Error.
core::Query decode_query(std::string_view body);

} // namespace gharial::wire
