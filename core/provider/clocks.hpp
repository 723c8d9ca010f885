#pragma once

#include "core/buffer/records.hpp"
#include "core/provider/provider_clock.hpp"

#include <ctime>
#include <map>

namespace gharial::core {

/// All of one provider's clocks, and which of them its times are on.
class Clocks {
public:
    using Snapshot = std::optional<record::ClockSnapshot>; ///< one that is worth storing

    bool use_system(clockid_t id);
    void declare_device(std::uint32_t number, std::uint64_t ticks_per_second, std::uint32_t bits);
    void use_device(std::uint32_t number);

    Snapshot sync_device(std::uint32_t number, std::uint64_t device_time, std::uint64_t host_time);
    /// Pairs the system clock that is in use, if one is.
    Snapshot sync_system() { return system_id_ ? pair_system_clock() : std::nullopt; }

    /// 0, which is far from any capture, for a time on a clock that has no pair.
    std::uint64_t to_host(std::uint64_t time) const {
        return is_own_ ? time : current_ != nullptr && current_->clock.has_pair() ? current_->clock.to_host(time) : 0;
    }

private:
    struct Entry {
        ProviderClock clock;
        std::uint64_t next_snapshot = 0;
    };

    Snapshot pair_system_clock();
    static Snapshot pair(std::int32_t number, Entry& entry, std::uint64_t provider_time, std::uint64_t host_time);

    std::map<std::int32_t, Entry> entries_; ///< by record::ClockSnapshot::clock
    Entry* current_ = nullptr;
    bool is_own_ = true; ///< times are on the capture's clock already
    std::optional<clockid_t> system_id_;
};

} // namespace gharial::core
