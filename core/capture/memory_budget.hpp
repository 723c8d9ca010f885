#pragma once

#include "core/config/board.hpp"

#include <vector>

namespace gharial::core {

struct MemoryBudget {
    std::vector<std::uint64_t> rings;
    std::uint64_t store = 0; ///< what a one-shot capture or the flight recorder holds
};

/// What the buffer mode would like to hold; 0 for streaming.
std::uint64_t wanted_store(const Session& session);

/// Shrinks the buffers, in proportion, to fit the board's cap. Throws Error if even the smallest would not.
MemoryBudget fit_memory(MemoryBudget wanted, const Board& board);

} // namespace gharial::core
