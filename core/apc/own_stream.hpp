#pragma once

// The external stream that holds what APC cannot say. docs/capture-format.md gives each record's fields.

#include <cstdint>
#include <string_view>

namespace gharial::apc {

constexpr std::string_view own_stream_greeting = "GHARIAL 1\n";

enum class OwnRecord : std::int32_t {
    provider = 1,
    counter = 2,
    instance = 3,
    task = 4,
    floats = 5,
    gaps = 6,
    loss = 7,
    powered_off = 8,
    queue = 9,
    span = 10,
    clock = 11,
    sampler = 12,
    build_id = 13,
    note = 14,
    estimated = 15,
    command = 16,
    dump = 17,
    end = 18,
};

/// The provider number of what the host itself says.
constexpr std::int32_t no_provider = -1;

enum class ProviderState : std::int32_t { ok = 0, disabled = 1, unavailable = 2, failed = 3 };

constexpr std::string_view name_of(ProviderState state) {
    switch (state) {
    case ProviderState::ok: return "ok";
    case ProviderState::disabled: return "disabled";
    case ProviderState::unavailable: return "unavailable";
    case ProviderState::failed: break;
    }
    return "failed";
}

enum class Grant : std::int32_t { taken = 0, multiplexed = 1, refused = 2 };

enum class LossCause : std::int32_t { buffer_full = 0, kernel = 1, source = 2, malformed = 3 };
constexpr int loss_cause_count = 4;

constexpr std::string_view name_of(LossCause cause) {
    switch (cause) {
    case LossCause::buffer_full: return "buffer_full";
    case LossCause::kernel: return "kernel";
    case LossCause::source: return "source";
    case LossCause::malformed: return "malformed";
    }
    return "other";
}

} // namespace gharial::apc
