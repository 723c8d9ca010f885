#pragma once

#include <string>
#include <vector>

namespace gharial::installation {

/// Where more tables may be dropped in, in the order of reading. They are the agent's own folders, so --root does not
/// apply.
std::vector<std::string> table_folders();

} // namespace gharial::installation
