#pragma once

// What `record` tells the user.

#include "core/capture/intake.hpp"
#include "core/host/provider.hpp"

namespace gharial::core {

std::string opening_line(const Session& session, const std::string& path, bool is_local);
std::string status_line(std::uint64_t elapsed, const Tally& tally, const std::string& progress);
/// Nothing if all went well, or it was turned off on purpose.
std::optional<std::string> trouble_line(const Provider& provider, const Tally& tally);
std::string closing_line(const std::string& cause, std::uint64_t duration, const Tally& tally);
std::string written_line(const Session& session, const std::string& path, std::uint64_t size);

} // namespace gharial::core
