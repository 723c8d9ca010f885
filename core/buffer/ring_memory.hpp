#pragma once

#include "core/apc/own_stream.hpp"
#include "core/base/unique_fd.hpp"

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>

namespace gharial::core {

/// The start of a ring's memory. Each side writes its own cache line.
struct RingHeader {
    alignas(64) std::atomic<std::uint64_t> written; ///< bytes ever committed
    /// Totals by apc::LossCause, kept here so that a full ring cannot lose the count too.
    std::atomic<std::uint64_t> lost[apc::loss_cause_count];
    std::atomic<std::uint64_t> read_began; ///< 0 between reads
    std::atomic<std::uint64_t>
        rewound_at; ///< `written`, when the writer last left an empty ring's middle for its start
    alignas(64) std::atomic<std::uint64_t> consumed; ///< bytes ever read
    std::atomic<std::uint32_t> wake_sent;
    std::atomic<std::uint32_t> closed; ///< the reader takes no more
};
// The two sides may differ in word size.
static_assert(sizeof(RingHeader) == 128 && std::atomic<std::uint64_t>::is_always_lock_free);
static_assert(offsetof(RingHeader, lost) == 8 && offsetof(RingHeader, read_began) == 40 &&
              offsetof(RingHeader, rewound_at) == 48 && offsetof(RingHeader, consumed) == 64 &&
              offsetof(RingHeader, closed) == 76);

/// The mapping of one ring. Pages cost nothing until they are used.
class RingMemory {
public:
    /// For a writer in this process.
    static std::shared_ptr<RingMemory> create(std::size_t capacity);
    /// For a writer in another process, which is given fd().
    static std::shared_ptr<RingMemory> create_shared(std::size_t capacity);
    static std::shared_ptr<RingMemory> attach(UniqueFd file);

    RingMemory(std::size_t capacity, UniqueFd file);
    RingMemory(const RingMemory&) = delete;
    RingMemory& operator=(const RingMemory&) = delete;
    ~RingMemory();

    int fd() const { return file_.get(); }
    std::size_t capacity() const { return capacity_; }
    RingHeader& header() const { return *static_cast<RingHeader*>(mapping_); }
    std::byte* data() const { return static_cast<std::byte*>(mapping_) + sizeof(RingHeader); }

private:
    std::size_t capacity_;
    UniqueFd file_;
    void* mapping_;
};

} // namespace gharial::core
