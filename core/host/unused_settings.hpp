#pragma once

#include "core/host/provider.hpp"

#include <deque>

namespace gharial::core {

/// Whether the setting turns something off, which takes no provider to obey.
bool asks_for_less(const std::string& name, const Setting& setting);

/// Tells the user of settings that reach no provider. One file may serve many boards, so most are warnings. Throws
/// Error for a flag that names an unknown provider, and where the capture would not be the one asked for.
void report_unused_settings(const std::deque<Provider>& providers, const Board& board, const Session& session,
                            Notes& notes);

/// Once the providers have described themselves. Throws Error if one that failed was to obey a flag of gatord's, such
/// as the one that names a bad pmus.xml.
void refuse_flags_of_failed_providers(const std::deque<Provider>& providers, const Session& session);

} // namespace gharial::core
