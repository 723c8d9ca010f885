#pragma once

#include "core/buffer/records.hpp"
#include "core/buffer/ring_memory.hpp"

namespace gharial::core {

enum class WhenFull { give_up, wait };

/// The producing end of a ring, for one thread. It makes a system call only to wake the reader of a filling ring.
class RingWriter {
public:
    /// Uses the first `capacity` bytes, a multiple of 8. `wake_fd` is the reader's eventfd.
    RingWriter(std::shared_ptr<RingMemory> memory, std::size_t capacity, int wake_fd);

    /// Room for a payload, or null. A wait ends when the reader closes the ring.
    std::byte* reserve(std::size_t size, WhenFull when_full) {
        const std::size_t needed = stored_size(size);
        if (offset_ >= rewind_beyond && header_.consumed.load(std::memory_order_acquire) == written_) {
            rewind();
        }
        if (offset_ + needed > capacity_ || written_ + needed - consumed_ > capacity_) [[unlikely]] {
            if (!make_room(needed, when_full)) {
                return nullptr;
            }
        }
        return data_ + offset_ + sizeof(RecordHeader);
    }

    /// `size` is at most what was reserved.
    void commit(RecordType type, std::size_t size) {
        publish(type, size);
        if (written_ - consumed_ > capacity_ / 4) [[unlikely]] {
            wake_if_filling();
        }
    }

    /// A record that finds no room is counted as lost.
    template <typename Fields>
    bool write(const Fields& fields, WhenFull when_full) {
        const std::size_t size = encoded_size(fields);
        std::byte* room = reserve(size, when_full);
        if (room == nullptr) {
            count_lost(apc::LossCause::buffer_full, 1);
            return false;
        }
        FieldWriter(room).put(fields);
        commit(Fields::type, size);
        return true;
    }

    void count_lost(apc::LossCause cause, std::uint64_t count) {
        std::atomic<std::uint64_t>& total = header_.lost[static_cast<int>(cause)];
        total.store(total.load(std::memory_order_relaxed) + count, std::memory_order_relaxed);
    }

    void set_read_began(std::uint64_t time) { header_.read_began.store(time, std::memory_order_relaxed); }

private:
    /// An empty ring starts again, so that pages which only a stalled reader needs are never touched.
    static constexpr std::size_t rewind_beyond = 32 << 10;

    void publish(RecordType type, std::size_t size) {
        const RecordHeader record{static_cast<std::uint32_t>(size), type};
        std::memcpy(data_ + offset_, &record, sizeof record);
        offset_ += stored_size(size);
        written_ += stored_size(size);
        header_.written.store(written_, std::memory_order_release);
    }

    void rewind();
    bool make_room(std::size_t needed, WhenFull when_full);
    bool await_free(std::size_t bytes, WhenFull when_full);
    void wake_if_filling();
    void wake_reader();

    std::shared_ptr<RingMemory> memory_;
    RingHeader& header_;
    std::byte* data_;
    std::size_t capacity_;
    int wake_fd_;
    std::size_t offset_ = 0;
    std::uint64_t written_ = 0;
    std::uint64_t consumed_ = 0; ///< as last seen, so that the usual path leaves the reader's cache line alone
};

} // namespace gharial::core
