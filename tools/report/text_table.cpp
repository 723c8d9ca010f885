#include "tools/report/text_table.hpp"

#include "core/base/text.hpp"

#include <gharial/parse.hpp>

#include <algorithm>
#include <map>

namespace gharial::tools {
namespace {

constexpr std::string_view column_gap = "  ";
constexpr std::string_view ellipsis = "...";

bool starts_character(char byte) {
    return (byte & 0xc0) != 0x80;
}

std::size_t character_count(std::string_view text) {
    return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), starts_character));
}

std::size_t offset_of_character(std::string_view text, std::size_t index) {
    for (std::size_t offset = 0; offset < text.size(); ++offset) {
        if (starts_character(text[offset]) && index-- == 0) {
            return offset;
        }
    }
    return text.size();
}

// Long names differ at their ends: a namespace at one, and the function at the other.
std::string shortened(const std::string& text, std::size_t width, TextTable::Kind kind) {
    const std::size_t length = character_count(text);
    if (length <= width) {
        return text;
    }
    const std::size_t head = (width - ellipsis.size()) / (kind == TextTable::Kind::list ? 1 : 2);
    const std::size_t tail = width - ellipsis.size() - head;
    return text.substr(0, offset_of_character(text, head))
        .append(ellipsis)
        .append(text.substr(offset_of_character(text, length - tail)));
}

/// From just before `offset` on, so that what is there survives.
std::string shortened_from(const std::string& text, std::size_t offset, std::size_t width) {
    const std::size_t room = width - ellipsis.size();
    const std::size_t index = character_count(std::string_view(text).substr(0, offset + 1));
    const std::size_t length = character_count(text);
    const std::size_t first = std::min(index - std::min(index, room / 4), length - std::min(length, room));
    return std::string(ellipsis) +
           shortened(text.substr(offset_of_character(text, first)), room, TextTable::Kind::text);
}

/// Texts by what is shown for them, in order.
using Lookalikes = std::map<std::string, std::vector<const std::string*>>;

Lookalikes lookalikes_in(const std::map<std::string, std::string>& shown) {
    Lookalikes groups;
    for (const auto& [text, cell] : shown) {
        groups[cell].push_back(&text);
    }
    std::erase_if(groups, [](const auto& group) { return group.second.size() < 2; });
    return groups;
}

/// Cuts texts that look the same at the place where they part, and numbers those that no one cut tells apart.
void tell_apart(std::map<std::string, std::string>& shown, std::size_t width) {
    constexpr int tries = 2;
    for (int round = 0; round < tries; ++round) {
        for (const auto& [cell, texts] : lookalikes_in(shown)) {
            const std::string& first = *texts.front();
            const std::string& last = *texts.back();
            const auto common = static_cast<std::size_t>(
                std::mismatch(first.begin(), first.end(), last.begin(), last.end()).first - first.begin());
            for (const std::string* text : texts) {
                if (character_count(*text) > width) {
                    shown[*text] = shortened_from(*text, common, width);
                }
            }
        }
    }
    std::size_t number = 0;
    for (const auto& [cell, texts] : lookalikes_in(shown)) {
        for (const std::string* text : texts) {
            const std::string mark = " #" + std::to_string(++number);
            shown[*text] = shortened(*text, width - mark.size(), TextTable::Kind::text) + mark;
        }
    }
}

} // namespace

TextTable::TextTable(const std::vector<Column>& columns) : rows_(1) {
    for (const Column& column : columns) {
        kinds_.push_back(column.kind);
        rows_.front().emplace_back(column.heading);
    }
}

void TextTable::add(const std::vector<std::string>& cells) {
    std::vector<std::string>& row = rows_.emplace_back();
    std::transform(cells.begin(), cells.end(), std::back_inserter(row), core::printable);
    row.resize(kinds_.size());
}

std::vector<std::size_t> TextTable::fitted_widths(std::size_t width) const {
    constexpr std::size_t narrowest_text = 12;
    std::vector<std::size_t> widths(kinds_.size());
    std::size_t line = 0;
    for (std::size_t column = 0; column < widths.size(); ++column) {
        for (const auto& row : rows_) {
            widths[column] = std::max(widths[column], std::min(character_count(row[column]), width));
        }
        line += column_gap.size() + widths[column];
    }
    for (; line > width; --line) {
        std::size_t* widest = nullptr;
        for (std::size_t column = 0; column < widths.size(); ++column) {
            if (kinds_[column] != Kind::number && widths[column] > (widest != nullptr ? *widest : narrowest_text)) {
                widest = &widths[column];
            }
        }
        if (widest == nullptr) {
            break;
        }
        --*widest;
    }
    return widths;
}

std::vector<std::string> TextTable::fitted_cells(std::size_t column, std::size_t width) const {
    std::map<std::string, std::string> shown;
    for (const auto& row : rows_) {
        shown[row[column]] = shortened(row[column], width, kinds_[column]);
    }
    if (kinds_[column] != Kind::list) {
        tell_apart(shown, width);
    }
    std::vector<std::string> cells;
    cells.reserve(rows_.size());
    for (const auto& row : rows_) {
        cells.push_back(shown[row[column]]);
    }
    return cells;
}

std::string TextTable::render(std::size_t width) const {
    const std::vector<std::size_t> widths = fitted_widths(width);
    std::vector<std::vector<std::string>> cells;
    cells.reserve(widths.size());
    for (std::size_t column = 0; column < widths.size(); ++column) {
        cells.push_back(
            fitted_cells(column, kinds_[column] == Kind::name ? width - column_gap.size() : widths[column]));
    }
    std::string text;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
        for (std::size_t column = 0; column < widths.size(); ++column) {
            std::string cell = cells[column][row];
            if (kinds_[column] == Kind::name && character_count(cell) > widths[column]) {
                text.append(column_gap).append(cell).append("\n");
                cell.clear();
            }
            const std::string padding(widths[column] - std::min(widths[column], character_count(cell)), ' ');
            text.append(column_gap).append(kinds_[column] == Kind::number ? padding + cell : cell + padding);
        }
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

std::string wrapped(std::string_view text, std::size_t width) {
    const std::string safe = core::printable(text);
    std::string result = " ";
    std::size_t line = 1;
    for (std::string_view rest = trim(safe); !rest.empty();) {
        const std::string_view word = take_word(rest);
        if (line > 3 && line + 1 + character_count(word) > width) {
            result += "\n   ";
            line = 3;
        }
        result.append(" ").append(word);
        line += 1 + character_count(word);
    }
    return result + '\n';
}

} // namespace gharial::tools
