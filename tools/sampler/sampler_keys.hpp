#pragma once

// The numbers under which the thread sampler's data joins a capture's. A recorder gives out none like them.

#include <cstdint>

namespace gharial::tools::sampler_keys {

constexpr std::int32_t provider = 0x7f000000;
constexpr std::int32_t call_queue = 0;
constexpr std::int32_t wall_ticks = 0x7f000001;
constexpr std::int32_t cpu_ticks = 0x7f000003;

/// Of an index into a reading's totals.
constexpr std::int32_t counter(int total) {
    return 0x7f000011 + 2 * total;
}

} // namespace gharial::tools::sampler_keys
