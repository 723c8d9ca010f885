#pragma once

// From gatord's flags and files to what is recorded.

#include "core/config/board.hpp"
#include "core/gatord/flags.hpp"
#include "core/host/notes.hpp"

namespace gharial::core {

/// What the files and a client's documents are applied to. Throws Error.
Session base_gatord_session(const GatordFlags& flags, Notes& notes);

/// gatord takes annotations on two ports of the loopback too, unless the board says where it may listen.
void offer_annotation_ports(const Board& board, Session& session);

/// The flags beat all that is in the session, and they alone say whether it is system-wide.
void apply_gatord_flags(const GatordFlags& flags, Session& session);

/// Applies -s, the configuration at `configuration_path`, and then the flags. Throws Error.
Session local_gatord_session(const GatordFlags& flags, Session session, const std::string& configuration_path,
                             Notes& notes);

} // namespace gharial::core
