#include "core/capture/memory_budget.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"

namespace gharial::core {

std::uint64_t wanted_store(const Session& session) {
    constexpr std::uint64_t mebibyte = 1 << 20;
    switch (session.buffer_mode) {
    case BufferMode::small: return 16 * mebibyte;
    case BufferMode::normal: return 64 * mebibyte;
    case BufferMode::large: return 256 * mebibyte;
    case BufferMode::flight: return session.flight.memory_bytes;
    case BufferMode::streaming: break;
    }
    return 0;
}

MemoryBudget fit_memory(MemoryBudget wanted, const Board& board) {
    std::vector<std::uint64_t*> buffers;
    std::uint64_t total = wanted.store;
    for (std::uint64_t& ring : wanted.rings) {
        buffers.push_back(&ring);
        total += ring;
    }
    if (wanted.store != 0) {
        buffers.push_back(&wanted.store);
    }
    if (!board.memory_bytes || total <= *board.memory_bytes) {
        return wanted;
    }
    const std::uint64_t least = buffers.size() * smallest_provider_buffer;
    if (least > *board.memory_bytes) {
        throw Error(board.memory_origin,
                    formatted("memory is {}, but this capture's {} buffers need at least {}",
                              byte_size_text(*board.memory_bytes), buffers.size(), byte_size_text(least)));
    }
    const double share = static_cast<double>(*board.memory_bytes - least) / static_cast<double>(total - least);
    for (std::uint64_t* size : buffers) {
        const auto extra = static_cast<std::uint64_t>(static_cast<double>(*size - smallest_provider_buffer) * share);
        *size = smallest_provider_buffer + extra / 8 * 8;
    }
    return wanted;
}

} // namespace gharial::core
