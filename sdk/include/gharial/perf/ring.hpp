#pragma once

#include <gharial/perf/event.hpp>

#include <cstddef>
#include <cstring>
#include <span>

namespace gharial::perf {

/// A record that is still in its ring, where it may wrap around the end.
class Record {
public:
    Record(const std::byte* data, std::size_t mask, std::uint64_t position)
        : data_(data), mask_(mask), position_(position), header_(field<perf_event_header>(0)) {}

    std::uint32_t type() const { return header_.type; }
    std::uint16_t misc() const { return header_.misc; }
    std::size_t size() const { return header_.size; }

    /// A field at its natural alignment, which therefore never wraps. The offset counts the header.
    template <typename Field>
    Field field(std::size_t offset) const {
        static_assert(sizeof(Field) <= 8);
        Field value;
        std::memcpy(&value, data_ + ((position_ + offset) & mask_), sizeof value);
        return value;
    }

private:
    const std::byte* data_;
    std::size_t mask_;
    std::uint64_t position_;
    perf_event_header header_;
};

/// The reading end of an event's ring buffer.
class Ring {
public:
    /// `size` is a power of two, and at least a page. Use nothing but `error` unless that is 0.
    Ring(const Host& host, const Event& owner, std::size_t size);
    Ring(Ring&& other) noexcept;
    Ring& operator=(Ring&&) = delete;
    ~Ring();

    /// Why it is not mapped, as an errno value; 0 if it is. EPERM is the limit on locked memory.
    int error() const { return error_; }
    std::size_t size() const { return size_; }
    std::size_t unread() const { return head() - tail_; }
    /// No less than the most that was unread at any time up to the last forward or discard.
    std::size_t peak() const { return peak_; }

    /// Moves the records that are there now into the capture, and shows each to `observe`, which must not call the
    /// host. Returns false, leaving the rest in the ring, if the capture can take no more.
    template <typename Observer>
    bool forward(std::uint32_t cpu, Observer observe) {
        return forward(cpu, observe, [](std::span<std::byte> /*records*/) {});
    }

    /// The same, but `edit` may change the copies, a few whole records at a time. It must not call the host either.
    template <typename Observer, typename Editor>
    bool forward(std::uint32_t cpu, Observer observe, Editor edit) {
        const std::uint64_t end = head();
        while (tail_ != end) {
            const std::uint64_t start = tail_;
            const std::uint64_t stop = unit_end(end);
            const std::span<std::byte> unit = copy_out(cpu, stop - start);
            if (unit.empty()) {
                return false;
            }
            edit(unit);
            host_->raw(&gharial_host_raw::commit, unit.size());
            visit(start, stop, observe);
            release(stop);
        }
        return true;
    }

    /// Shows the records that are there now to `observe`, and drops them.
    template <typename Observer>
    void discard(Observer observe) {
        const std::uint64_t end = head();
        while (tail_ != end) {
            const std::uint64_t stop = unit_end(end);
            visit(tail_, stop, observe);
            release(stop);
        }
    }

private:
    friend class AuxRing;

    template <typename Observer>
    void visit(std::uint64_t position, std::uint64_t stop, Observer& observe) const {
        while (position != stop) {
            const Record record = record_at(position);
            observe(record);
            position += record.size();
        }
    }

    Record record_at(std::uint64_t position) const { return {data_, size_ - 1, position}; }
    std::uint64_t head() const;
    /// Where the whole records that fit one raw unit end. Throws, having emptied the ring, if one is malformed.
    std::uint64_t unit_end(std::uint64_t end);
    /// Into a reservation; empty if there is no room.
    std::span<std::byte> copy_out(std::uint32_t cpu, std::size_t size) const;
    void release(std::uint64_t position);

    const Host* host_;
    const gharial_host_system* seam_;
    perf_event_mmap_page* control_ = nullptr;
    const std::byte* data_ = nullptr;
    std::size_t size_;
    std::uint64_t tail_ = 0;
    std::size_t peak_ = 0;
    int error_ = 0;
};

std::size_t page_size();

} // namespace gharial::perf
