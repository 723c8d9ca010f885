#include "tools/report/quantity.hpp"

#include "core/base/format.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace gharial::tools {
namespace {

std::string with_units(double value, std::string_view prefix, std::string_view units) {
    // Four digits, but never an exponent in place of a few more.
    const bool is_plain = std::abs(value) >= 1000 && std::abs(value) < 1e9;
    const std::string number = is_plain ? core::formatted("{:.0f}", value) : core::formatted("{:.4g}", value);
    return prefix.empty() && units.empty() ? number : core::formatted("{} {}{}", number, prefix, units);
}

std::string stepped(double value, double step, const std::array<std::string_view, 5>& prefixes,
                    std::string_view units) {
    std::size_t steps = 0;
    for (; std::abs(value) >= step && steps + 1 < prefixes.size(); ++steps) {
        value /= step;
    }
    return with_units(value, prefixes[steps], units);
}

} // namespace

std::string quantity_text(double value, std::string_view units) {
    constexpr std::array<std::string_view, 5> large{"", "k", "M", "G", "T"};
    constexpr std::array<std::string_view, 6> metric_units{"s", "Hz", "V", "A", "W", "J"};
    const double size = std::abs(value);
    if (units == "B" || units == "B/s") {
        return stepped(value, 1024, {"", "Ki", "Mi", "Gi", "Ti"}, units);
    }
    if (std::find(metric_units.begin(), metric_units.end(), units) != metric_units.end()) {
        if (size > 0 && size < 1) {
            return stepped(value * 1e9, 1000, {"n", "µ", "m", "", "k"}, units);
        }
        return units == "s" ? with_units(value, "", units) : stepped(value, 1000, large, units);
    }
    if (size < 1e6) {
        return with_units(value, "", units);
    }
    return stepped(value, 1000, large, units.empty() ? "" : " " + std::string(units));
}

} // namespace gharial::tools
