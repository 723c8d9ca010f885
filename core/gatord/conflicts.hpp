#pragma once

#include "core/gatord/flags.hpp"

namespace gharial::core {

using GivenNames = std::map<int, std::string>; ///< of the flags that were given, by key

/// Throws Error for flags that gatord does not take together.
void refuse_conflicts(const GatordFlags& flags, const GivenNames& given);

/// Why a capture that is not system-wide cannot start. `other_way` is one more flag that would give it a process.
Error no_process_named(std::string_view other_way = "");

} // namespace gharial::core
