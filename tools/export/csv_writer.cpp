#include "tools/export/csv_writer.hpp"

#include "core/base/format.hpp"
#include "tools/export/plain_text.hpp"

#include <cmath>

namespace gharial::tools {

void CsvWriter::add(std::string_view text) {
    const std::string shown = plain_text(text);
    const bool is_quoted = shown.find_first_of(",;\"") != std::string::npos;
    line_ += is_quoted ? "\"" : "";
    // In many countries a spreadsheet splits at semicolons, so each of those may open a cell too.
    bool opens_cell = true;
    for (const char letter : shown) {
        if (opens_cell && (letter == '=' || letter == '+' || letter == '-' || letter == '@')) {
            line_ += '\'';
        }
        opens_cell = letter == ';' || (opens_cell && (letter == ' ' || letter == '"'));
        line_.append(letter == '"' ? 2 : 1, letter);
    }
    line_ += is_quoted ? "\"" : "";
}

void CsvWriter::add(double number) {
    const std::string text = core::formatted("{}", number);
    std::isfinite(number) ? void(line_ += text) : add(text);
}

} // namespace gharial::tools
