#pragma once

#include <gharial/abi/provider.h>

#include <string>

namespace gharial::core {

/// Loads a provider's file, or finds a linked provider by name, and returns its table, in which fields that it predates
/// are null. A file is never unloaded, because a plugin may leave threads behind. Throws Error, with all that the
/// loader said.
gharial_provider load_provider_library(const std::string& path);

} // namespace gharial::core
