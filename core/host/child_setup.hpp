#pragma once

// What an isolated provider's process is made from. Each function throws Error if it cannot be had.

#include "core/config/board.hpp"
#include "core/host/discovery.hpp"
#include "core/provider/messages.hpp"

namespace gharial::core {

/// The program that can load this file, by its word size.
std::string child_program_for(const ProviderFile& file, bool is_isolated, const Installation& installation);

/// The board's `user` and `process_memory`.
message::Limits limits_for(const ProviderRules& rules, bool is_isolated);

} // namespace gharial::core
