#pragma once

#include "core/gatord/flags.hpp"
#include "core/host/registry.hpp"

namespace gharial::core {

/// What --print asks for. Throws Error.
std::string printed_documents(const std::set<Printable>& prints, const Environment& environment, Session session,
                              Notes& notes);

} // namespace gharial::core
