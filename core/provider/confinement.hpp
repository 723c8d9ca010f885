#pragma once

#include "core/provider/messages.hpp"

namespace gharial::core {

/// Puts this whole process under the limits, for good. Returns a path by which it can still load `plugin`.
/// Throws Error.
std::string confine(const message::Limits& limits, const std::string& plugin);

} // namespace gharial::core
