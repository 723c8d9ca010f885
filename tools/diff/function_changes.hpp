#pragma once

#include "tools/diff/comparison.hpp"

namespace gharial::tools {

/// Every symbol that either capture sampled, in the order of Comparison::functions.
std::vector<ComparedFunction> compare_functions(const Comparison& comparison);

} // namespace gharial::tools
