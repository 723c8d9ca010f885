#include "core/provider/clocks.hpp"

#include "core/base/clock.hpp"

#include <gharial/abi/ext/clock.h>

namespace gharial::core {
namespace {

std::int32_t number_of_system_clock(clockid_t id) {
    return -1 - std::abs(id);
}

} // namespace

bool Clocks::use_system(clockid_t id) {
    timespec ignored{};
    if (id != system_id_ && ::clock_gettime(id, &ignored) != 0) {
        return false;
    }
    is_own_ = id == CLOCK_MONOTONIC_RAW;
    system_id_ = is_own_ ? std::nullopt : std::optional(id);
    auto entry = entries_.find(number_of_system_clock(id));
    if (entry == entries_.end()) {
        entry = entries_.emplace(number_of_system_clock(id), Entry{ProviderClock(second, false)}).first;
    }
    current_ = &entry->second;
    return true;
}

void Clocks::declare_device(std::uint32_t number, std::uint64_t ticks_per_second, std::uint32_t bits) {
    if (number < GHARIAL_MAX_DEVICE_CLOCKS) {
        entries_.insert_or_assign(static_cast<std::int32_t>(number),
                                  Entry{ProviderClock(ticks_per_second, true, bits)});
    }
}

void Clocks::use_device(std::uint32_t number) {
    const auto entry = entries_.find(static_cast<std::int32_t>(std::min(number, GHARIAL_MAX_DEVICE_CLOCKS)));
    current_ = entry != entries_.end() ? &entry->second : nullptr;
    is_own_ = false;
    system_id_.reset();
}

Clocks::Snapshot Clocks::sync_device(std::uint32_t number, std::uint64_t device_time, std::uint64_t host_time) {
    const auto entry = entries_.find(static_cast<std::int32_t>(std::min(number, GHARIAL_MAX_DEVICE_CLOCKS)));
    return entry != entries_.end() ? pair(entry->first, entry->second, device_time, host_time) : std::nullopt;
}

Clocks::Snapshot Clocks::pair_system_clock() {
    // Being preempted between the readings would skew the pair, so take the tightest of a few.
    constexpr std::uint64_t tight_enough = 20'000;
    std::uint64_t best_gap = never;
    std::uint64_t theirs = 0;
    std::uint64_t ours = 0;
    for (int attempt = 0; attempt < 4 && best_gap > tight_enough; ++attempt) {
        const std::uint64_t before = now();
        const std::uint64_t reading = read_clock(*system_id_);
        if (const std::uint64_t gap = now() - before; gap < best_gap) {
            best_gap = gap;
            theirs = reading;
            ours = before + gap / 2;
        }
    }
    return pair(number_of_system_clock(*system_id_), *current_, theirs, ours);
}

Clocks::Snapshot Clocks::pair(std::int32_t number, Entry& entry, std::uint64_t provider_time, std::uint64_t host_time) {
    const std::uint64_t expected = entry.clock.has_pair() ? entry.clock.to_host(provider_time) : host_time;
    const bool has_stepped = std::max(expected, host_time) - std::min(expected, host_time) > millisecond;
    entry.clock.add_pair(provider_time, host_time);
    if (host_time < entry.next_snapshot && !has_stepped) {
        return std::nullopt;
    }
    entry.next_snapshot = host_time + second / 2;
    return record::ClockSnapshot{host_time, provider_time, number};
}

} // namespace gharial::core
