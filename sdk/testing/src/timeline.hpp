#pragma once

#include <gharial/abi/types.h>

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>

namespace gharial::testing {

/// A provider's clocks during one capture. A device's is converted at its nominal rate from the latest pair.
class Timeline {
public:
    bool use_system_clock(std::int32_t id);
    void declare_device_clock(std::uint32_t number, std::uint64_t ticks_per_second, std::uint32_t bits);
    void sync(std::uint32_t number, std::uint64_t device_time, std::uint64_t host_time);
    void use_device_clock(std::uint32_t number);

    /// Nothing for a device clock that was not declared, or has no pair.
    std::optional<std::uint64_t> to_host(std::uint64_t time, std::uint64_t host_now) const;

    /// Whether a value is stamped before the one that went before it in its series.
    bool goes_back(const gharial_value& value, std::uint64_t time, std::uint64_t call_time);
    void forget_series() { latest_.clear(); }

private:
    struct Device {
        std::uint64_t ticks_per_second;
        std::uint32_t bits;
        std::int64_t identity; ///< new with each declaration, since that follows a reset
        std::optional<std::pair<std::uint64_t, std::uint64_t>> pair;
    };
    struct Stamp {
        std::int64_t clock;
        std::uint64_t time;
    };

    const Device* device_in_use() const;

    std::optional<std::int32_t> system_clock_;
    std::optional<std::uint32_t> device_clock_;
    std::map<std::uint32_t, Device> devices_;
    std::int64_t declarations_ = 0;
    std::map<std::tuple<std::uint32_t, std::uint32_t, std::int32_t, std::int32_t>, Stamp> latest_;
};

std::optional<std::uint64_t> read_system_clock(std::int32_t id);

} // namespace gharial::testing
