#pragma once

#include "tools/remote/route.hpp"

namespace gharial::tools {

/// To `gharial serve --stdio`, as a child of this process.
std::unique_ptr<Route> make_local_route(const core::Arguments& arguments, core::Session& session,
                                        RemoteContext& context);

} // namespace gharial::tools
