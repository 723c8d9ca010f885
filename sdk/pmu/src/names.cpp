#include <gharial/pmu/names.hpp>

#include <algorithm>
#include <charconv>

namespace gharial::pmu {
namespace {

char lower_letter(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

char upper_letter(char c) {
    return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
}

std::string mapped(std::string_view text, char (*map)(char)) {
    std::string result(text);
    std::transform(result.begin(), result.end(), result.begin(), map);
    return result;
}

} // namespace

std::string to_name(std::string_view text) {
    return mapped(text, [](char c) { return is_name_character(c) ? c : '_'; });
}

std::string to_hex(std::uint64_t value) {
    char digits[16];
    return "0x" + std::string(digits, std::to_chars(std::begin(digits), std::end(digits), value, 16).ptr);
}

std::string lower(std::string_view text) {
    return mapped(text, lower_letter);
}

std::string upper(std::string_view text) {
    return mapped(text, upper_letter);
}

bool same_name(std::string_view a, std::string_view b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](char x, char y) { return lower_letter(x) == lower_letter(y); });
}

bool is_name_character(char c) {
    return (lower_letter(c) >= 'a' && lower_letter(c) <= 'z') || (c >= '0' && c <= '9') || c == '_';
}

std::string quote(std::string_view text) {
    constexpr std::size_t longest = 60;
    return "'" + std::string(text.substr(0, longest)) + (text.size() > longest ? "...'" : "'");
}

} // namespace gharial::pmu
