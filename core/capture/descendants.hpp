#pragma once

#include <vector>

namespace gharial::core {

/// A process's children, theirs, and so on, as /proc shows them now.
std::vector<int> descendants_of(int pid);

} // namespace gharial::core
