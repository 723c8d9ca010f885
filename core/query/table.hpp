#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gharial::core {

/// Rows as aligned columns, each line opening with `indent`. Cells are made printable.
std::string table_text(std::vector<std::vector<std::string>> rows, std::string_view indent = "");

/// {"name": value, ...}, where each value is JSON already.
std::string json_object(const std::vector<std::pair<std::string, std::string>>& members);
/// An array, or with "{}" an object, that has one item on each line.
std::string json_lines(const std::vector<std::string>& items, std::string_view indent,
                       std::string_view brackets = "[]");

} // namespace gharial::core
