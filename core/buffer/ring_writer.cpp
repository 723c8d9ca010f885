#include "core/buffer/ring_writer.hpp"

#include <sys/eventfd.h>

#include <algorithm>

namespace gharial::core {

RingWriter::RingWriter(std::shared_ptr<RingMemory> memory, std::size_t capacity, int wake_fd)
    : memory_(std::move(memory)), header_(memory_->header()), data_(memory_->data()),
      capacity_(std::min(capacity, memory_->capacity())), wake_fd_(wake_fd) {}

void RingWriter::wake_reader() {
    if (header_.wake_sent.load(std::memory_order_relaxed) == 0 && header_.wake_sent.exchange(1) == 0) {
        ::eventfd_write(wake_fd_, 1);
    }
}

void RingWriter::rewind() {
    header_.rewound_at.store(written_, std::memory_order_relaxed); // the next record's release carries it
    consumed_ = written_;
    offset_ = 0;
}

bool RingWriter::make_room(std::size_t needed, WhenFull when_full) {
    if (needed > capacity_) {
        return false;
    }
    // A record never wraps: the end of the ring is padded instead.
    if (const std::size_t rest = capacity_ - offset_; needed > rest) {
        if (rest != 0) {
            if (!await_free(rest, when_full)) {
                return false;
            }
            publish(RecordType::padding, rest - sizeof(RecordHeader));
        }
        offset_ = 0;
    }
    return await_free(needed, when_full);
}

bool RingWriter::await_free(std::size_t bytes, WhenFull when_full) {
    constexpr useconds_t longest_pause = 5000;
    for (useconds_t pause = 100;; pause = std::min(pause * 2, longest_pause)) {
        consumed_ = header_.consumed.load(std::memory_order_acquire);
        if (written_ + bytes - consumed_ <= capacity_) {
            return true;
        }
        wake_reader();
        if (when_full == WhenFull::give_up || header_.closed.load() != 0) {
            return false;
        }
        ::usleep(pause);
    }
}

void RingWriter::wake_if_filling() {
    consumed_ = header_.consumed.load(std::memory_order_acquire);
    if (written_ - consumed_ > capacity_ / 4) {
        wake_reader();
    }
}

} // namespace gharial::core
