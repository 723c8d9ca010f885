#pragma once

#include <functional>

namespace gharial::core {

/// Runs `trial` in a child, so that no provider's code or raised limit stays in this process. What it throws is thrown
/// here as an Error. A crash is not told.
void try_in_child(const std::function<void()>& trial);

} // namespace gharial::core
