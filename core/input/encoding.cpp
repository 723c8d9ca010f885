#include "core/input/encoding.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"

#include <gharial/parse.hpp>

#include <algorithm>
#include <locale>

namespace gharial::core {
namespace {

using Utf16Codec = std::codecvt<char16_t, char8_t, std::mbstate_t>;

const Utf16Codec& utf16_codec() {
    return std::use_facet<Utf16Codec>(std::locale::classic());
}

std::string with_plain_line_ends(std::string_view text) {
    std::string result;
    result.reserve(text.size());
    char previous = 0;
    for (const char letter : text) {
        if (letter != '\n' || previous != '\r') {
            result += letter == '\r' ? '\n' : letter;
        }
        previous = letter;
    }
    return result;
}

Origin origin_after(std::string_view text, const std::string& source) {
    const std::string plain = with_plain_line_ends(text);
    return {source, 1 + static_cast<int>(std::count(plain.begin(), plain.end(), '\n'))};
}

std::string units_to_utf8(std::u16string_view units, bool whole, const std::string& source) {
    std::u8string buffer(units.size() * 3, u8'\0');
    std::mbstate_t state{};
    const char16_t* stop = nullptr;
    char8_t* end = nullptr;
    const char16_t* last = units.data() + units.size();
    utf16_codec().out(state, units.data(), last, stop, buffer.data(), buffer.data() + buffer.size(), end);
    std::string text(buffer.data(), end);
    if (stop != last || !whole) {
        throw Error(origin_after(text, source), "the file is neither text nor whole UTF-16; save it as UTF-8");
    }
    return text;
}

std::string utf16_to_utf8(std::string_view bytes, bool big_endian, const std::string& source) {
    std::u16string units(bytes.size() / 2, u'\0');
    for (std::size_t i = 0; i < units.size(); ++i) {
        const auto high = static_cast<unsigned char>(bytes[2 * i + (big_endian ? 0 : 1)]);
        const auto low = static_cast<unsigned char>(bytes[2 * i + (big_endian ? 1 : 0)]);
        units[i] = static_cast<char16_t>(high << 8 | low);
    }
    return units_to_utf8(units, bytes.size() % 2 == 0, source);
}

std::string latin1_to_utf8(std::string_view bytes, const std::string& source) {
    std::u16string units(bytes.size(), u'\0');
    std::transform(bytes.begin(), bytes.end(), units.begin(), [](unsigned char byte) { return byte; });
    return units_to_utf8(units, true, source);
}

bool declares_latin1(std::string_view bytes) {
    if (!equal_ignoring_case(bytes.substr(0, 5), "<?xml")) {
        return false;
    }
    const std::string declaration = lower_case(take_until(bytes, '>'));
    return declaration.find("iso-8859-1\"") != std::string::npos ||
           declaration.find("iso-8859-1'") != std::string::npos || declaration.find("latin1") != std::string::npos;
}

std::string any_to_utf8(std::string_view bytes, const std::string& source) {
    // Without a BOM, the zero half of the first character shows UTF-16: both formats open with ASCII.
    const bool half_zero = bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0);
    if (bytes.starts_with("\xfe\xff") || bytes.starts_with("\xff\xfe") || half_zero) {
        return utf16_to_utf8(bytes, bytes[0] == '\xfe' || bytes[0] == 0, source);
    }
    return declares_latin1(bytes) ? latin1_to_utf8(bytes, source) : std::string(bytes);
}

bool is_binary_byte(unsigned char byte) {
    return byte < 0x20 && byte != '\t' && byte != '\n' && byte != '\r';
}

void check_is_text(std::string_view text, const std::string& source) {
    const std::size_t control = std::find_if(text.begin(), text.end(), is_binary_byte) - text.begin();
    if (control != text.size()) {
        throw Error(
            origin_after(text.substr(0, control), source),
            formatted("the file is not text: it holds the control code {}", printable(text.substr(control, 1))));
    }
    const std::u8string units(text.begin(), text.end());
    std::mbstate_t state{};
    const std::size_t valid = utf16_codec().length(state, units.data(), units.data() + units.size(), units.size() + 1);
    if (valid != text.size()) {
        throw Error(origin_after(text.substr(0, valid), source),
                    formatted("the byte {} is not UTF-8; save the file as UTF-8", printable(text.substr(valid, 1))));
    }
}

} // namespace

std::string decode_text(std::string_view bytes, const std::string& source) {
    const std::string converted = any_to_utf8(bytes, source);
    std::string_view text = converted;
    constexpr std::string_view bom = "\xef\xbb\xbf";
    while (text.starts_with(bom)) {
        text.remove_prefix(bom.size());
    }
    check_is_text(text, source);
    return with_plain_line_ends(text);
}

} // namespace gharial::core
