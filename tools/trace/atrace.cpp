#include "tools/trace/atrace.hpp"

#include <gharial/parse.hpp>

#include <utility>

namespace gharial::tools {

std::optional<AtraceMarker> parse_atrace(std::string_view text) {
    using Form = AtraceMarker::Form;
    const std::string_view letter = trim(take_until(text, '|'));
    const auto pid = to_unsigned(take_until(text, '|'));
    AtraceMarker marker{.pid = pid && std::in_range<std::int32_t>(*pid) ? static_cast<std::int32_t>(*pid) : -1};
    if (letter == "E") {
        return marker;
    }
    if (letter.size() != 1 || marker.pid < 0) {
        return std::nullopt;
    }
    // A name may hold bars, so the number is whatever follows the last.
    const std::size_t bar = letter == "B" ? std::string_view::npos : text.rfind('|');
    marker.name = marker.track = text.substr(0, bar);
    marker.number = bar != std::string_view::npos ? text.substr(bar + 1) : "";
    switch (letter.front()) {
    case 'B': marker.form = Form::begin; return marker;
    case 'G': marker.track = take_until(marker.name, '|'); [[fallthrough]];
    case 'S': marker.form = Form::async_begin; break;
    case 'H': marker.track = take_until(marker.name, '|'); [[fallthrough]];
    case 'F': marker.form = Form::async_end; break;
    case 'C': marker.form = Form::counter; break;
    default: return std::nullopt;
    }
    const bool has_number =
        marker.form == Form::counter ? to_real(marker.number).has_value() : to_integer(marker.number).has_value();
    return has_number ? std::optional(marker) : std::nullopt;
}

} // namespace gharial::tools
