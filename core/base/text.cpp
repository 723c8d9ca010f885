#include "core/base/text.hpp"

#include "core/base/format.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace gharial::core {
namespace {

char lower_letter(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 0; i < to.size(); ++i) {
            const std::size_t replaced = diagonal + (lower_letter(letter) == lower_letter(to[i]) ? 0 : 1);
            diagonal = row[i + 1];
            row[i + 1] = std::min({replaced, row[i] + 1, row[i + 1] + 1});
        }
    }
    return row.back();
}

struct CodePoint {
    char32_t value = 0;
    std::size_t size = 0; ///< 0: the bytes are not UTF-8
};

CodePoint first_code_point(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80) {
        return {lead, 1};
    }
    const std::size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc0 || lead > 0xf4 || text.size() < size) {
        return {};
    }
    char32_t value = lead & (0x7fU >> size);
    for (const char next : text.substr(1, size - 1)) {
        if ((next & 0xc0) != 0x80) {
            return {};
        }
        value = value << 6 | (next & 0x3f);
    }
    constexpr std::array<char32_t, 5> smallest{0, 0, 0x80, 0x800, 0x10000};
    const bool surrogate = value >= 0xd800 && value <= 0xdfff;
    return value < smallest[size] || value > 0x10ffff || surrogate ? CodePoint{} : CodePoint{value, size};
}

bool is_control(char32_t value) {
    const bool reorders_text = (value >= 0x202a && value <= 0x202e) || (value >= 0x2066 && value <= 0x2069);
    return value < 0x20 || (value >= 0x7f && value < 0xa0) || reorders_text || value == 0xfffe || value == 0xffff;
}

} // namespace

std::string lower_case(std::string_view text) {
    std::string result(text);
    std::transform(result.begin(), result.end(), result.begin(), lower_letter);
    return result;
}

bool equal_ignoring_case(std::string_view left, std::string_view right) {
    return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                      [](char a, char b) { return lower_letter(a) == lower_letter(b); });
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string result;
    for (const std::string& part : parts) {
        if (&part != parts.data()) {
            result += separator;
        }
        result += part;
    }
    return result;
}

std::optional<std::string> nearest(std::string_view word, const std::vector<std::string>& candidates) {
    constexpr std::size_t longest_compared = 256;
    std::optional<std::string> best;
    std::size_t best_distance = 0;
    for (const std::string& candidate : candidates) {
        const std::size_t distance = edit_distance(word.substr(0, longest_compared), candidate);
        if (!best || distance < best_distance) {
            best = candidate;
            best_distance = distance;
        }
    }
    return best;
}

std::string printable(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const CodePoint point = first_code_point(text);
        const bool plain = point.size != 0 && !is_control(point.value);
        if (plain) {
            result += text.substr(0, point.size);
        } else {
            result += formatted("\\x{:02x}", static_cast<unsigned char>(text[0]));
        }
        text.remove_prefix(plain ? point.size : 1);
    }
    return result;
}

std::string json_string(std::string_view text) {
    std::string result = "\"";
    while (!text.empty()) {
        const CodePoint point = first_code_point(text);
        if (point.size == 0) {
            result += "\\ufffd";
        } else if (is_control(point.value)) {
            result += formatted("\\u{:04x}", static_cast<unsigned>(point.value));
        } else {
            result += point.value == '"' || point.value == '\\' ? "\\" : "";
            result += text.substr(0, point.size);
        }
        text.remove_prefix(std::max<std::size_t>(point.size, 1));
    }
    return result + '"';
}

std::string byte_size_text(unsigned long long bytes) {
    if (bytes < 1024) {
        return formatted("{} B", bytes);
    }
    constexpr std::array units{"KiB", "MiB", "GiB", "TiB"};
    double size = static_cast<double>(bytes) / 1024;
    std::size_t unit = 0;
    for (; size >= 1024 && unit + 1 < units.size(); ++unit) {
        size /= 1024;
    }
    return formatted("{:.1f} {}", size, units[unit]);
}

} // namespace gharial::core
