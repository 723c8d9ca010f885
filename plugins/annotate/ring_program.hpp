#pragma once

#include "plugins/annotate/ring_thread.hpp"

namespace gharial::annotate {

/// Reads one program's rings, a turn at a time.
class RingProgram {
public:
    enum class State : std::uint8_t {
        idle, ///< nothing is left
        busy, ///< its turn ran out
        held, ///< it is over its rate
        gone, ///< it has taken our seat away
    };

    RingProgram(RingProcess process, SharedMemory memory, std::uint32_t lost_before)
        : process_(std::move(process)), memory_(std::move(memory)), lost_(lost_before) {}
    RingProgram(const RingProgram&) = delete;
    RingProgram& operator=(const RingProgram&) = delete;

    State read(SharedMemory::Buffer& buffer, bool keeps_to_rate);

    /// What it writes from now on is left unread.
    void freeze();
    /// The last call. Whatever is unread is counted.
    void end();
    void restate(SharedMemory::Buffer& buffer);

private:
    struct Ring : SharedMemory::Ring {
        RingThread thread;
        std::uint32_t head = 0;
        bool has_bad_head = false;
    };

    void look_at_heads();
    void count_losses();
    /// Each reads one buffer, and returns what that cost, in bytes.
    std::size_t read_definitions(SharedMemory::Buffer& buffer);
    std::size_t read_ring(Ring& ring, SharedMemory::Buffer& buffer);

    RingProcess process_;
    SharedMemory memory_;
    std::uint32_t lost_;
    RingThread definitions_{process_};
    std::uint32_t definitions_read_ = 0;
    std::uint32_t definitions_end_ = 0;
    std::vector<Ring> rings_;
    std::size_t next_ring_ = 0;
    bool is_frozen_ = false;
    bool was_held_ = false;
};

} // namespace gharial::annotate
