#pragma once

#include "core/provider/system_calls.hpp"

#include <memory>
#include <string_view>

namespace gharial::core {

/// Whether the program was started as gatord, or as a copy such as gatord-arm64.
bool is_gatords_name(std::string_view program);

/// The whole program under that name. Returns gatord's exit status.
int run_gatord(int argc, char** argv, std::shared_ptr<SystemCalls> calls);

} // namespace gharial::core
