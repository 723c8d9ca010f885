#include "tools/report/text_page.hpp"

#include "core/base/format.hpp"

namespace gharial::tools {

void TextPage::add_table(std::string_view heading, const TextTable& table, std::size_t rows, std::size_t all_rows) {
    if (rows != 0) {
        text_ += rows < all_rows ? core::formatted("\n{} (top {} of {})\n", heading, rows, all_rows)
                                 : core::formatted("\n{}\n", heading);
        text_ += table.render(layout_.width);
    }
}

void TextPage::add_paragraphs(std::string_view heading, const std::vector<std::string>& paragraphs) {
    if (!paragraphs.empty()) {
        text_ += core::formatted("{}{}\n", text_.empty() ? "" : "\n", heading);
    }
    for (const std::string& paragraph : paragraphs) {
        add_wrapped(paragraph);
    }
}

} // namespace gharial::tools
