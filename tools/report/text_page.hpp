#pragma once

#include "tools/report/text_report.hpp"
#include "tools/report/text_table.hpp"

#include <algorithm>

namespace gharial::tools {

constexpr TextTable::Kind number_column = TextTable::Kind::number;
constexpr TextTable::Kind text_column = TextTable::Kind::text;

/// Tables and paragraphs under headings. One with nothing in it is left out.
class TextPage {
public:
    explicit TextPage(const TextLayout& layout) : layout_(layout) {}

    const TextLayout& layout() const { return layout_; }
    /// How many of so many rows to show.
    std::size_t shown(std::size_t rows) const { return layout_.top == 0 ? rows : std::min(rows, layout_.top); }

    void add_table(std::string_view heading, const TextTable& table, std::size_t rows, std::size_t all_rows);
    void add_paragraphs(std::string_view heading, const std::vector<std::string>& paragraphs);
    void add_wrapped(std::string_view paragraph) { text_ += wrapped(paragraph, layout_.width); }

    const std::string& text() const { return text_; }

private:
    TextLayout layout_;
    std::string text_;
};

} // namespace gharial::tools
