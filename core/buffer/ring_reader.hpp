#pragma once

#include "core/buffer/records.hpp"
#include "core/buffer/ring_memory.hpp"

namespace gharial::core {

/// The consuming end of a ring, for one thread. It trusts nothing that the writer can reach.
class RingReader {
public:
    /// `capacity` is the writer's.
    RingReader(std::shared_ptr<RingMemory> memory, std::size_t capacity)
        : memory_(std::move(memory)), capacity_(capacity) {}
    RingReader(const RingReader&) = delete;
    RingReader& operator=(const RingReader&) = delete;
    ~RingReader() { close(); }

    /// Hands over the records that are there now, so that a flood cannot hold the caller. False if the ring is corrupt.
    template <typename Take>
    bool drain(Take&& take) {
        RingHeader& header = memory_->header();
        header.wake_sent.store(0);
        header.consumed.store(consumed_, std::memory_order_release); // mends a scribble, which would starve the writer
        const std::uint64_t written = header.written.load(std::memory_order_acquire);
        if (written - consumed_ > capacity_) {
            return false;
        }
        if (header.rewound_at.load(std::memory_order_relaxed) == consumed_) {
            offset_ = 0;
        }
        while (consumed_ != written) {
            const std::byte* start = memory_->data() + offset_;
            const auto record = load<RecordHeader>(start);
            if (record.size > capacity_ ||
                stored_size(record.size) > std::min<std::uint64_t>(written - consumed_, capacity_ - offset_)) {
                return false;
            }
            if (record.type != RecordType::padding) {
                take(Record{record.type, stable({start + sizeof record, record.size})});
            } else if (stored_size(record.size) != capacity_ - offset_) {
                return false; // records that were wiped look like padding
            }
            consumed_ += stored_size(record.size);
            offset_ += stored_size(record.size);
            offset_ = offset_ == capacity_ ? 0 : offset_;
            header.consumed.store(consumed_, std::memory_order_release);
        }
        return true;
    }

    /// Ends the writer's waits.
    void close() { memory_->header().closed.store(1); }

    /// All that the writer has counted so far. A scribble can make it anything.
    std::uint64_t lost(apc::LossCause cause) const {
        return memory_->header().lost[static_cast<int>(cause)].load(std::memory_order_relaxed);
    }

private:
    /// Another process could change a record between its check and its use.
    Bytes stable(Bytes payload) {
        if (memory_->fd() < 0) {
            return payload;
        }
        copy_.assign(payload.begin(), payload.end());
        return copy_;
    }

    std::shared_ptr<RingMemory> memory_;
    std::size_t capacity_;
    std::size_t offset_ = 0;
    std::uint64_t consumed_ = 0;
    std::vector<std::byte> copy_;
};

} // namespace gharial::core
