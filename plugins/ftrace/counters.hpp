#pragma once

// gatord's ftrace_* and atrace_* counters. The agent only records their events: the reader works out their values.

#include "plugins/ftrace/folder.hpp"

#include <gharial/request.hpp>
#include <gharial/status.hpp>

namespace gharial::ftrace {

/// For Provider::adopt.
Status check_counter(std::string_view name, const Attributes& attributes);

/// What the counter needs, as items of `-e`.
Words items_of_counter(std::string_view name, const Attributes& attributes);

} // namespace gharial::ftrace
