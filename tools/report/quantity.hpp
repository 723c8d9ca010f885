#pragma once

#include <string>
#include <string_view>

namespace gharial::tools {

/// A value for people: "1.5 GiB", "12.3 ms", "49.85 °C", "2.1 M".
std::string quantity_text(double value, std::string_view units);

template <typename Nanoseconds>
std::string duration_text(Nanoseconds time) {
    return quantity_text(static_cast<double>(time) / 1e9, "s");
}

} // namespace gharial::tools
