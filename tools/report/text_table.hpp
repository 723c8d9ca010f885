#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gharial::tools {

/// Columns that fit a terminal. Every cell goes through core::printable. Texts and names that differ still differ
/// when shortened.
class TextTable {
public:
    enum class Kind {
        number, ///< aligned right, and never shortened
        text,   ///< aligned left; loses its middle if the line is too long
        name,   ///< for a first column: like text, but takes a line of its own before it loses anything
        list,   ///< like text, but loses its end
    };

    struct Column {
        std::string_view heading;
        Kind kind;
    };

    explicit TextTable(const std::vector<Column>& columns);

    void add(const std::vector<std::string>& cells);
    std::string render(std::size_t width) const;

private:
    std::vector<std::size_t> fitted_widths(std::size_t width) const;
    std::vector<std::string> fitted_cells(std::size_t column, std::size_t width) const;

    std::vector<Kind> kinds_;
    std::vector<std::vector<std::string>> rows_;
};

/// Indented, printable lines that break between words.
std::string wrapped(std::string_view text, std::size_t width);

} // namespace gharial::tools
