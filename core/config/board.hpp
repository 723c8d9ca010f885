#pragma once

#include "core/config/session.hpp"

namespace gharial::core {

enum class Isolation { host, process };

constexpr std::uint64_t smallest_provider_buffer = std::uint64_t{256} << 10;

struct ProviderRules {
    bool enabled = true;
    std::optional<Isolation> isolation;
    std::optional<double> rate; ///< its default, and the most that a session may ask for
    std::optional<std::uint64_t> buffer_bytes;
    std::optional<Setting> user;               ///< that its process runs as
    std::optional<std::uint64_t> memory_bytes; ///< that its process may use
    std::optional<std::uint32_t> restarts;     ///< after crashes, in one capture
    Settings options;
    Origin origin; ///< where it was disabled, else where it was last named
};

/// What this machine allows.
struct Board {
    std::map<std::string, ProviderRules> providers; ///< by lower-case name
    std::optional<std::uint64_t> memory_bytes;      ///< cap on all of the agent's buffers together
    Origin memory_origin;
    std::vector<std::string> plugin_directories;

    std::vector<Setting> listen; ///< all that `gatord` may listen on; empty for its usual places
    std::uint32_t max_clients = 32;
    double client_timeout_seconds = 60;
};

/// Reads the board file, then merges board.d/*.yaml beside it in name order. Unless `must_exist`, a missing
/// board file counts as one that says nothing. Throws Error.
Board load_board(const std::string& path, bool must_exist);

} // namespace gharial::core
