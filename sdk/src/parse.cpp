#include <gharial/parse.hpp>

#include <algorithm>
#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <string>

namespace gharial {
namespace {

#ifdef __cpp_lib_to_chars
std::optional<double> whole_real(std::string_view text) {
    double value = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    return error == std::errc{} && stop == end ? std::optional(value) : std::nullopt;
}
#else
/// libc++ has no from_chars for floats. strtod would take more forms, and heed the locale.
std::optional<double> whole_real(std::string_view text) {
    if (text.empty() || text.starts_with('+') || text.find_first_not_of("0123456789.eE+-") != std::string_view::npos) {
        return std::nullopt;
    }
    static const locale_t plain = ::newlocale(LC_ALL_MASK, "C", nullptr);
    const std::string copy(text);
    char* stop = nullptr;
    const double value = ::strtod_l(copy.c_str(), &stop, plain);
    return *stop == '\0' ? std::optional(value) : std::nullopt;
}
#endif

bool is_space(char letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

std::string_view trim_front(std::string_view text) {
    while (!text.empty() && is_space(text.front())) {
        text.remove_prefix(1);
    }
    return text;
}

std::optional<std::uint64_t> to_magnitude(std::string_view digits, int base) {
    if ((base == 0 || base == 16) && (digits.starts_with("0x") || digits.starts_with("0X"))) {
        digits.remove_prefix(2);
        base = 16;
    }
    std::uint64_t value = 0;
    const char* end = digits.data() + digits.size();
    const auto [stop, error] = std::from_chars(digits.data(), end, value, base == 0 ? 10 : base);
    return error == std::errc{} && stop == end ? std::optional(value) : std::nullopt;
}

/// Removes a sign, and says whether it was a minus.
bool take_sign(std::string_view& text) {
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+')) {
        text.remove_prefix(1);
    }
    return negative;
}

} // namespace

std::string_view trim(std::string_view text) {
    text = trim_front(text);
    while (!text.empty() && is_space(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

std::string_view take_until(std::string_view& text, char separator) {
    const std::string_view part = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
    return part;
}

std::string_view take_line(std::string_view& text) {
    return take_until(text, '\n');
}

std::string_view take_word(std::string_view& text) {
    text = trim_front(text);
    const std::string_view word = text.substr(0, std::find_if(text.begin(), text.end(), is_space) - text.begin());
    text.remove_prefix(std::min(word.size() + 1, text.size()));
    return word;
}

std::optional<std::uint64_t> to_unsigned(std::string_view text, int base) {
    text = trim(text);
    return take_sign(text) ? std::nullopt : to_magnitude(text, base);
}

std::optional<std::int64_t> to_integer(std::string_view text, int base) {
    text = trim(text);
    const bool negative = take_sign(text);
    const std::optional<std::uint64_t> magnitude = to_magnitude(text, base);
    constexpr std::uint64_t largest = std::numeric_limits<std::int64_t>::max();
    if (!magnitude || *magnitude > largest + (negative ? 1 : 0)) {
        return std::nullopt;
    }
    return static_cast<std::int64_t>(negative ? 0 - *magnitude : *magnitude);
}

std::optional<double> to_real(std::string_view text) {
    text = trim(text);
    const bool negative = take_sign(text);
    const std::optional<double> value = whole_real(text);
    if (!value || !std::isfinite(*value) || text.starts_with('-')) {
        return std::nullopt;
    }
    return negative ? -*value : *value;
}

std::optional<std::vector<int>> to_cpu_list(std::string_view text) {
    // Far above any kernel's NR_CPUS; it only keeps a damaged file from taking all memory.
    constexpr std::uint64_t highest_cpu = 1 << 20;
    std::vector<int> cpus;
    for (text = trim(text); !text.empty();) {
        const std::string_view range = take_until(text, ',');
        const std::size_t dash = range.find('-');
        const auto first = to_unsigned(range.substr(0, dash));
        const auto last = dash == std::string_view::npos ? first : to_unsigned(range.substr(dash + 1));
        if (!first || !last || *first > *last || *last > highest_cpu || cpus.size() > highest_cpu) {
            return std::nullopt;
        }
        for (std::uint64_t cpu = *first; cpu <= *last; ++cpu) {
            cpus.push_back(static_cast<int>(cpu));
        }
    }
    return cpus;
}

} // namespace gharial
