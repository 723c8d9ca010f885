#pragma once

#include <gharial/pmu/tables.hpp>

namespace gharial::pmu {

/// Without dropped-in files, for a program that is no provider.
Tables load_built_in_tables(Family family);

} // namespace gharial::pmu
