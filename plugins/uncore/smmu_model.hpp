#pragma once

// Which product an SMMUv3 is, for a driver or a firmware that does not say.

#include <gharial/pmu/device.hpp>
#include <gharial/pmu/tables.hpp>

namespace gharial::uncore {

/// The identifier under which the tables know this PMU. `models` is the option smmuv3_model: empty, a model's name or
/// IIDR, or two of those as "TCU,TBU". Throws pmu::SyntaxError if it is none of these.
std::string identifier_of(const pmu::Interface& interface, const pmu::Tables& tables, std::string_view models);

} // namespace gharial::uncore
