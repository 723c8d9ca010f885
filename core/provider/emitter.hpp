#pragma once

#include "core/buffer/ring_writer.hpp"
#include "core/provider/provider_clock.hpp"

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
    void begin_call(std::uint64_t time);

    bool use_system_clock(clockid_t clock);
    void use_device_clock(std::uint64_t ticks_per_second) { clock_.emplace(ticks_per_second, true); }
    void sync(std::uint64_t provider_time, std::uint64_t host_time);
    /// The capture's time for one of the provider's, or for GHARIAL_NOW.
    std::uint64_t convert(std::uint64_t time) const {
        return time == GHARIAL_NOW  ? call_time_
               : !clock_            ? time
               : clock_->has_pair() ? clock_->to_host(time)
                                    : call_time_;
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
    std::optional<ProviderClock> clock_;
    std::optional<clockid_t> system_clock_;
    std::uint64_t next_snapshot_ = 0;
};

} // namespace gharial::core
