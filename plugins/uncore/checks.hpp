#pragma once

#include "plugins/uncore/units.hpp"

namespace gharial::uncore {

/// For `gharial doctor`: whether this user may count, and whether each unit takes an event.
void check_units(const Host& host, std::span<const Unit> units);

} // namespace gharial::uncore
