#include "core/capture/description_checks.hpp"

#include <gharial/abi/ext/perf.h>
#include <gharial/parse.hpp>

#include <algorithm>

namespace gharial::core {
namespace {

bool consists_of(std::string_view text, std::string_view letters) {
    return !text.empty() && text.find_first_not_of(letters) == std::string_view::npos;
}

bool is_maps_line(std::string_view line) {
    const auto has_hex_until = [&line](char separator) {
        return consists_of(take_until(line, separator), "0123456789abcdef");
    };
    return has_hex_until('-') && has_hex_until(' ') && take_until(line, ' ').size() == 4 && has_hex_until(' ') &&
           has_hex_until(':') && has_hex_until(' ') && consists_of(take_until(line, ' '), "0123456789");
}

} // namespace

bool is_stream_greeting(std::string_view line) {
    constexpr std::size_t longest = 63;
    const bool is_plain =
        std::all_of(line.begin(), line.end(), [](char letter) { return letter >= ' ' && letter <= '~'; });
    return is_plain && !line.empty() && line.size() <= longest && !line.starts_with("GHARIAL ");
}

bool are_maps_lines(std::string_view lines) {
    while (!lines.empty()) {
        if (const std::string_view line = take_line(lines); !line.empty() && !is_maps_line(line)) {
            return false;
        }
    }
    return true;
}

bool is_trace_format(std::uint32_t kind, std::string_view text) {
    if (kind != GHARIAL_TRACE_FORMAT) {
        return kind <= GHARIAL_TRACE_HEADER_EVENT;
    }
    std::string_view name = take_line(text);
    std::string_view id = take_line(text);
    return take_until(name, ' ') == "name:" && !name.empty() && name.find(' ') == std::string_view::npos &&
           take_until(id, ' ') == "ID:" && consists_of(id, "0123456789") && !text.empty();
}

} // namespace gharial::core
