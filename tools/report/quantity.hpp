#pragma once

#include <string>
#include <string_view>

namespace gharial::tools {

/// A value for people: "1.5 GiB", "12.3 ms", "49.85 °C", "2.1 M".
std::string quantity_text(double value, std::string_view units);

} // namespace gharial::tools
