#pragma once

#include <cstdint>

namespace gharial::tools {

/// Which of a binary's functions can be named, from fewest to most.
enum class SymbolSource : std::uint8_t { none, exported, full };

} // namespace gharial::tools
