#pragma once

#include "core/config/session.hpp"

namespace gharial::core {

/// Throws Error.
void apply_session_yaml(const std::string& text, const std::string& path, Session& session);

} // namespace gharial::core
