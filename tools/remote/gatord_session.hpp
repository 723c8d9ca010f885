#pragma once

// From our session to gatord's.

#include "core/base/console.hpp"
#include "core/config/session.hpp"
#include "core/input/xml.hpp"

namespace gharial::tools {

/// Throws Error.
core::XmlElement parse_gatords_xml(std::string_view text, std::string_view name);

/// Throws an Error that names the first provider's setting, since gatord has none.
void refuse_provider_settings(const core::Session& session);

/// `state` is gatord's <current_config>. Throws an Error that names the first flag that gatord cannot honour.
std::string gatord_session_xml(const core::Session& session, const core::XmlElement& state, core::Console& console);

void warn_of_other_rate(const core::XmlElement& captured, const core::Session& session, core::Console& console);

} // namespace gharial::tools
