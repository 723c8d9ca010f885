#include "core/query/table.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"

#include <algorithm>

namespace gharial::core {
namespace {

std::size_t character_count(std::string_view utf8) {
    return std::count_if(utf8.begin(), utf8.end(), [](char byte) { return (byte & 0xc0) != 0x80; });
}

} // namespace

std::string table_text(std::vector<std::vector<std::string>> rows, std::string_view indent) {
    constexpr std::size_t widest_column = 48;
    std::vector<std::size_t> widths;
    for (auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column) {
            row[column] = printable(row[column]);
            widths[column] = std::clamp(character_count(row[column]), widths[column], widest_column);
        }
    }
    std::string text;
    for (const auto& row : rows) {
        text += indent;
        for (std::size_t column = 0; column < row.size(); ++column) {
            text += row[column];
            text.append(widths[column] - std::min(widths[column], character_count(row[column])) + 2, ' ');
        }
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

std::string json_object(const std::vector<std::pair<std::string, std::string>>& members) {
    std::vector<std::string> items;
    items.reserve(members.size());
    for (const auto& [name, value] : members) {
        items.push_back(formatted("{}: {}", json_string(name), value));
    }
    return formatted("{{{}}}", join(items, ", "));
}

std::string json_lines(const std::vector<std::string>& items, std::string_view indent, std::string_view brackets) {
    if (items.empty()) {
        return std::string(brackets);
    }
    const std::string line_start = formatted("\n{}  ", indent);
    return formatted("{}{}{}\n{}{}", brackets[0], line_start, join(items, "," + line_start), indent, brackets[1]);
}

} // namespace gharial::core
