#pragma once

// The sockets to which Arm's library connects.

#include "plugins/annotate/source.hpp"

#include <memory>

namespace gharial::annotate {

std::vector<Option> socket_options();
void check_sockets(const Host& host);

/// Null if the options turn them off.
std::unique_ptr<Source> open_sockets(Context& context);

} // namespace gharial::annotate
