#pragma once

#include "tools/capture/records.hpp"

#include <optional>
#include <vector>

namespace gharial::tools {

/// The shape of a counter over time, in bounded memory.
class Trend {
public:
    /// Nothing is a gap.
    void add(Time time, std::optional<double> value);

    /// The mean value in each of `count` equal parts of `duration`. A part between two values holds the earlier one;
    /// a part in a gap, or outside the values, holds nothing.
    std::vector<std::optional<double>> parts(Time duration, std::size_t count) const;

private:
    struct Slice {
        double sum = 0;
        std::uint64_t values = 0;
        bool has_gap = false;

        void add(const Slice& other);
    };

    std::vector<Slice> slices_;
    std::uint64_t slice_ns_ = 1'000'000;
};

/// One block character for each part, from the lowest to the highest. Empty if they do not differ.
std::string bar_chart(const std::vector<std::optional<double>>& parts);

} // namespace gharial::tools
