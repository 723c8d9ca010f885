#pragma once

// From the command line, and the files that it names, to what the host works with. Each throws Error.

#include "core/cli/arguments.hpp"
#include "core/config/query.hpp"
#include "core/host/registry.hpp"

namespace gharial::core {

Environment make_environment(const Arguments& arguments, const Session& session, std::shared_ptr<SystemCalls> calls);
Session make_session(const Arguments& arguments, Notes& notes);
Query make_query(const Arguments& arguments);

} // namespace gharial::core
