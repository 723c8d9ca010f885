#pragma once

#include "core/provider/system_calls.hpp"

#include <memory>

namespace gharial::faulty {

/// Passes on to `below` each call that the environment does not make fail. Throws std::invalid_argument.
std::shared_ptr<core::SystemCalls> with_faults(std::shared_ptr<core::SystemCalls> below);

} // namespace gharial::faulty
