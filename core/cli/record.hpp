#pragma once

#include "core/host/registry.hpp"

namespace gharial::core {

/// `gharial record`. Throws Error, before anything is recorded unless a write fails.
void run_record(const Environment& environment, const Session& session, bool may_replace, Notes& notes);

} // namespace gharial::core
