#pragma once

// The flags that both command lines have. Each function throws Error.

#include "core/config/session.hpp"

#include <memory>

namespace gharial::core {

struct Environment;
class SystemCalls;

/// --board, --root and --plugin-dir.
struct PlaceFlags {
    std::optional<std::string> board, root;
    std::vector<std::string> plugin_directories;
};

Environment load_environment(const PlaceFlags& places, const Session& session, std::shared_ptr<SystemCalls> calls);

/// Each is PROVIDER.OPTION=VALUE.
void apply_set_flags(const std::vector<std::string>& settings, Session& session);

} // namespace gharial::core
