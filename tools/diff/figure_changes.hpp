#pragma once

#include "tools/diff/comparison.hpp"

namespace gharial::tools {

/// Each is in the order that Comparison gives.
std::vector<Compared> compare_counters(const Both<StackProfile>& profiles, std::vector<std::string>& warnings);
std::vector<Compared> compare_spans(const Both<StackProfile>& profiles, Basis basis);

} // namespace gharial::tools
