#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gharial::apc {

enum class EndKind : std::int32_t {
    other = 0,
    target_ended = 1,
    time_limit = 2,
    signal = 3,
    buffer_full = 4,
    client = 5,
    rotated = 6,
};

constexpr std::string_view name_of(EndKind kind) {
    switch (kind) {
    case EndKind::target_ended: return "target_ended";
    case EndKind::time_limit: return "time_limit";
    case EndKind::signal: return "signal";
    case EndKind::buffer_full: return "buffer_full";
    case EndKind::client: return "client";
    case EndKind::rotated: return "rotated";
    case EndKind::other: break;
    }
    return "other";
}

/// Why a capture ended.
struct Ending {
    EndKind kind = EndKind::other;
    std::string cause;                       ///< for people
    std::optional<std::int32_t> exit_status; ///< of a command whose end was the cause, as a shell gives it
};

} // namespace gharial::apc
