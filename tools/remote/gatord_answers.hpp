#pragma once

#include "tools/remote/client.hpp"

namespace gharial::tools {

/// `list`, or as much of `doctor` as gatord's documents tell. Throws Error.
std::string answer_from_gatord(Client& client, const core::Query& query);

} // namespace gharial::tools
