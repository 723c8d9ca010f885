#pragma once

#include "tools/capture/records.hpp"

#include <optional>

namespace gharial::tools {

/// The figures of a run of values. They stay exact integers until a float comes, or the sum passes 64 bits.
struct Series {
    std::uint64_t values = 0;
    Number sum;
    Number min;
    Number max;
    std::optional<double> overall; ///< of a derived counter

    void add(const Number& value);
    double mean() const { return values == 0 ? 0 : as_real(sum) / static_cast<double>(values); }
};

} // namespace gharial::tools
