#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace gharial::tools {

/// Something of A's, and then of B's.
template <typename T>
using Both = std::array<T, 2>;
constexpr Both<std::string_view> side_names{"A", "B"};

/// The units of a part of a whole, from 0 to 1.
constexpr std::string_view share_units = "share";

/// One figure in two captures.
struct Change {
    std::string_view measure;
    std::string units;
    Both<std::optional<double>> values; ///< nothing: that capture cannot say, which is not the same as 0
    bool adds_up = false;               ///< it grows with a capture's length
    std::optional<double> noise;        ///< the difference that sampling alone could make

    std::optional<double> difference() const;
    /// Of A's size. Nothing if only A's is 0.
    std::optional<double> relative() const;
    bool is_noise() const;

    /// "12.5 ms", "3 MiB/s"; "-" for nothing.
    std::string value_text(std::optional<double> value) const;
    /// "+2.5 ms".
    std::string difference_text() const;
    /// "+25.0%", "new" or "gone".
    std::string relative_text() const;
};

} // namespace gharial::tools
