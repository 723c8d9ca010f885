#pragma once

#include "plugins/uncore/units.hpp"

namespace gharial::uncore {

/// Gives the host the unit's events XML, and withdraws the counters that cannot be encoded.
void describe_unit(const Host& host, const Unit& unit);

} // namespace gharial::uncore
