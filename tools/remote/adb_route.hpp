#pragma once

#include "tools/remote/route.hpp"

namespace gharial::tools {

std::unique_ptr<Route> make_adb_route(const core::Arguments& arguments, core::Session& session, RemoteContext& context);

} // namespace gharial::tools
