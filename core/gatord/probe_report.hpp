#pragma once

#include "core/host/registry.hpp"

namespace gharial::core {

/// doctor's findings, in the form of gatord's probe_report.json. Throws Error.
std::string probe_report(const Environment& environment, const Session& session, Notes& notes);

} // namespace gharial::core
