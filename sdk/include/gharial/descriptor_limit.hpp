#pragma once

#include <cstdint>

namespace gharial {

/// Raises the process's limit on open files as far as it goes, and returns it. Call it before starting threads that
/// open files: an open that is under way goes by the old limit.
std::uint64_t raise_descriptor_limit();

} // namespace gharial
