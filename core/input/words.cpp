#include "core/input/words.hpp"

#include "core/base/text.hpp"

#include <gharial/parse.hpp>

namespace gharial::core {

std::string in_quotes(std::string_view text) {
    constexpr std::size_t longest_shown = 80;
    return "'" + printable(text.substr(0, longest_shown)) + (text.size() > longest_shown ? "...'" : "'");
}

std::optional<bool> to_boolean(std::string_view text) {
    const std::string word = lower_case(trim(text));
    if (word == "yes" || word == "true" || word == "on" || word == "1") {
        return true;
    }
    if (word == "no" || word == "false" || word == "off" || word == "0") {
        return false;
    }
    return std::nullopt;
}

} // namespace gharial::core
