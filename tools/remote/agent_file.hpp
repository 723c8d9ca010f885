#pragma once

#include <optional>
#include <string>

namespace gharial::tools {

/// The static agent for a machine whose `uname -m` is `machine`: the one given with --agent, or else the first that is
/// installed or built. Throws an Error that says how to get one.
std::string choose_agent(const std::optional<std::string>& given, const std::string& machine);

/// The gharial-isolate that goes with an agent, which needs it to run plugins. Throws Error.
std::string isolate_beside(const std::string& agent);

} // namespace gharial::tools
