#pragma once

#include "core/config/session.hpp"

#include <sys/types.h>

namespace gharial::core {

/// The body of the protocol's CURRENT_CONFIG.
std::string current_config_xml(const Session& session, pid_t server, bool is_second_client);

} // namespace gharial::core
