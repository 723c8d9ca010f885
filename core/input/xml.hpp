#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gharial::core {

constexpr int deepest_xml = 64;
constexpr std::size_t most_xml_elements = 250'000;
constexpr std::size_t most_xml_attributes = 256; ///< of one element

/// Element and attribute names are in lower case.
struct XmlElement {
    std::string name;
    std::vector<std::pair<std::string, std::string>> attributes;
    std::vector<XmlElement> children;
    std::string text;
    int line = 0;

    std::optional<std::string_view> find(std::string_view attribute) const;
    std::string value(std::string_view attribute) const; ///< empty if it is absent
    void set(std::string_view attribute, std::string new_value);
};

/// The root element of UTF-8 text. Throws an Error that names `source` and the line.
XmlElement parse_xml(std::string_view text, const std::string& source);

/// A whole document in UTF-8. Bytes that XML cannot hold are written as \xNN.
std::string write_xml(const XmlElement& root);

} // namespace gharial::core
