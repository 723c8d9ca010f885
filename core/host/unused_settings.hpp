#pragma once

#include "core/host/provider.hpp"

#include <deque>

namespace gharial::core {

/// Tells the user of settings that reach no provider. One file may serve many boards, so most are warnings. Throws
/// Error for a flag that names an unknown provider, and where the capture would not be the one asked for.
void report_unused_settings(const std::deque<Provider>& providers, const Board& board, const Session& session,
                            Notes& notes);

} // namespace gharial::core
