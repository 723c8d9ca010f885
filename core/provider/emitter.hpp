#pragma once

#include "core/buffer/ring_writer.hpp"
#include "core/provider/clocks.hpp"

#include <gharial/abi.h>

namespace gharial::core {

/// Puts what an open provider says into its ring, with times on the capture's clock.
class Emitter {
public:
    explicit Emitter(RingWriter ring) : ring_(std::move(ring)) {}

    RingWriter& ring() { return ring_; }

    /// Until then nothing reads the ring, so nothing may wait for room.
    void allow_waits() { patience_ = WhenFull::wait; }

    /// Before each call to the provider.
    void begin_call(std::uint64_t time) {
        call_time_ = time;
        store(clocks_.sync_system());
    }

    Clocks& clocks() { return clocks_; }
    void store(const Clocks::Snapshot& snapshot) {
        if (snapshot) {
            description(*snapshot);
        }
    }
    /// The capture's time for one of the provider's, or for GHARIAL_NOW.
    std::uint64_t convert(std::uint64_t time) const { return time == GHARIAL_NOW ? call_time_ : clocks_.to_host(time); }
    /// The same for two ends. One that ends at GHARIAL_NOW may have begun during this call.
    std::pair<std::uint64_t, std::uint64_t> convert(std::uint64_t from, std::uint64_t to) const {
        return {convert(from), to == GHARIAL_NOW ? std::max(convert(from), call_time_) : convert(to)};
    }

    void values(std::uint64_t time, std::span<const gharial_value> values);

    void* reserve_raw(std::uint32_t kind, record::RawHeader header, std::uint32_t size, std::uint32_t flags);
    void commit_raw(std::uint32_t size);

    /// Data, which is counted as lost if there is no room.
    template <typename Fields>
    void data(const Fields& fields) {
        reserved_.reset();
        ring_.write(fields, WhenFull::give_up);
    }

    /// What later data depends on, so it waits for room.
    template <typename Fields>
    void description(const Fields& fields) {
        reserved_.reset();
        ring_.write(fields, patience_);
    }

    void perf_ids(std::uint32_t event, std::span<const std::uint64_t> ids);
    void maps(std::int32_t pid, std::string_view lines);

private:
    struct Reservation {
        RecordType type;
        std::uint32_t size;
    };

    RingWriter ring_;
    WhenFull patience_ = WhenFull::give_up;
    std::optional<Reservation> reserved_;
    std::uint64_t call_time_ = 0;
    Clocks clocks_;
};

} // namespace gharial::core
