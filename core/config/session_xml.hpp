#pragma once

#include "core/config/session.hpp"

namespace gharial::core {

/// Applies gatord's session.xml or configuration.xml, and returns warnings. Throws Error.
std::vector<std::string> apply_session_xml(const std::string& text, const std::string& source, Session& session);

} // namespace gharial::core
