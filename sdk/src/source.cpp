#include <gharial/files.hpp>
#include <gharial/parse.hpp>
#include <gharial/source.hpp>

namespace gharial {

Reading Reading::number_in(std::string_view text) {
    // Some drivers count their string's terminator in the length.
    if (text.ends_with('\0')) {
        text.remove_suffix(1);
    }
    if (const auto number = to_integer(text, 0)) {
        return integer(*number);
    }
    if (const auto number = to_unsigned(text, 0)) {
        return real(static_cast<double>(*number));
    }
    if (const auto number = to_real(text)) {
        return real(*number);
    }
    return gap(trim(text).empty() ? "is empty" : "does not hold just one number");
}

std::string Reading::explanation() const {
    return error_number == 0 ? trouble : trouble + (" (" + error_text(error_number) + ")");
}

} // namespace gharial
