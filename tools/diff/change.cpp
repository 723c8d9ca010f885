#include "tools/diff/change.hpp"

#include "core/base/format.hpp"
#include "tools/report/quantity.hpp"

#include <cmath>

namespace gharial::tools {

std::optional<double> Change::difference() const {
    const std::optional<double> a = values[0];
    const std::optional<double> b = values[1];
    return a && b ? std::optional(*b - *a) : std::nullopt;
}

std::optional<double> Change::relative() const {
    const std::optional<double> change = difference();
    if (!change || *change == 0) {
        return change;
    }
    const double size = std::abs(values[0].value_or(0));
    return size != 0 ? std::optional(*change / size) : std::nullopt;
}

bool Change::is_noise() const {
    return noise && std::abs(difference().value_or(0)) <= *noise;
}

std::string Change::value_text(std::optional<double> value) const {
    if (!value) {
        return "-";
    }
    if (units == share_units) {
        return core::formatted("{:.1f}%", 100 * *value);
    }
    const bool is_rate = units.ends_with("/s");
    const std::string_view base = std::string_view(units).substr(0, units.size() - (is_rate ? 2 : 0));
    return (base == "ns" ? duration_text(*value) : quantity_text(*value, base)) + (is_rate ? "/s" : "");
}

std::string Change::difference_text() const {
    const std::optional<double> change = difference();
    if (!change) {
        return {};
    }
    return units == share_units ? core::formatted("{:+.1f} pp", 100 * *change)
                                : (*change > 0 ? "+" : "") + value_text(change);
}

std::string Change::relative_text() const {
    if (!difference()) {
        return values[0] ? "only A" : values[1] ? "only B" : "";
    }
    const std::optional<double> ratio = relative();
    if (!ratio) {
        return "new";
    }
    return values[1] == 0 && *ratio != 0 ? "gone" : core::formatted("{:+.1f}%", 100 * *ratio);
}

} // namespace gharial::tools
