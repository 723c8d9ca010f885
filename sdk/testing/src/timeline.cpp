#include "timeline.hpp"

#include <gharial/abi/ext/clock.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>

namespace gharial::testing {
namespace {

/// The shorter way round a clock of this width.
std::int64_t ticks_between(std::uint64_t from, std::uint64_t to, std::uint32_t bits) {
    return static_cast<std::int64_t>((to - from) << (64 - bits)) >> (64 - bits);
}

} // namespace

std::optional<std::uint64_t> read_system_clock(std::int32_t id) {
    timespec time{};
    if (::clock_gettime(id, &time) != 0) {
        return std::nullopt;
    }
    return static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec;
}

bool Timeline::use_system_clock(std::int32_t id) {
    if (!read_system_clock(id)) {
        return false;
    }
    device_clock_.reset();
    system_clock_ = id == CLOCK_MONOTONIC_RAW ? std::nullopt : std::optional(id);
    return true;
}

void Timeline::declare_device_clock(std::uint32_t number, std::uint64_t ticks_per_second, std::uint32_t bits) {
    if (number < GHARIAL_MAX_DEVICE_CLOCKS && ticks_per_second != 0 && bits >= 8 && bits <= 64) {
        devices_.insert_or_assign(number, Device{ticks_per_second, bits, ++declarations_, std::nullopt});
    }
}

void Timeline::sync(std::uint32_t number, std::uint64_t device_time, std::uint64_t host_time) {
    if (const auto device = devices_.find(number); device != devices_.end()) {
        device->second.pair.emplace(device_time, host_time);
    }
}

void Timeline::use_device_clock(std::uint32_t number) {
    system_clock_.reset();
    device_clock_ = number;
}

const Timeline::Device* Timeline::device_in_use() const {
    const auto device = device_clock_ ? devices_.find(*device_clock_) : devices_.end();
    return device != devices_.end() ? &device->second : nullptr;
}

std::optional<std::uint64_t> Timeline::to_host(std::uint64_t time, std::uint64_t host_now) const {
    if (system_clock_) {
        return time - read_system_clock(*system_clock_).value_or(0) + host_now;
    }
    if (!device_clock_) {
        return time;
    }
    const Device* device = device_in_use();
    if (device == nullptr || !device->pair) {
        return std::nullopt;
    }
    const auto ticks = static_cast<double>(ticks_between(device->pair->first, time, device->bits));
    const double nanoseconds = std::clamp(ticks * 1e9 / static_cast<double>(device->ticks_per_second), -1e18, 1e18);
    return device->pair->second + static_cast<std::int64_t>(nanoseconds);
}

bool Timeline::goes_back(const gharial_value& value, std::uint64_t time, std::uint64_t call_time) {
    // Times are compared on their own clock, where no conversion can reorder them.
    const Device* device = time == GHARIAL_NOW ? nullptr : device_in_use();
    Stamp stamp{0, time == GHARIAL_NOW ? call_time : time};
    if (device != nullptr) {
        stamp.clock = device->identity;
    } else if (time != GHARIAL_NOW && system_clock_) {
        stamp.clock = -1 - std::abs(*system_clock_);
    }
    Stamp& latest = latest_.try_emplace({value.counter, value.instance, value.pid, value.tid}, stamp).first->second;
    const bool is_earlier = latest.clock == stamp.clock &&
                            ticks_between(latest.time, stamp.time, device != nullptr ? device->bits : 64) < 0;
    latest = stamp;
    return is_earlier;
}

} // namespace gharial::testing
