#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gharial::tools {

/// Columns that fit a terminal. Every cell goes through core::printable.
class TextTable {
public:
    enum class Kind {
        number, ///< aligned right, and never shortened
        text,   ///< aligned left; loses its middle if the line is too long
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

    std::vector<Kind> kinds_;
    std::vector<std::vector<std::string>> rows_;
};

/// Indented, printable lines that break between words.
std::string wrapped(std::string_view text, std::size_t width);

} // namespace gharial::tools
