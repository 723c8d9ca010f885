#pragma once

#include "core/config/session.hpp"

namespace gharial::core {

/// The processes that match now. A package matches by its exact name. A program matches by the name that it was run
/// under, with or without its folder, or by being the file that the name leads to.
std::vector<int> find_processes(const AwaitedProcess& awaited);

} // namespace gharial::core
