#include "element.hpp"

#include <gharial/parse.hpp>
#include <gharial/pmu/names.hpp>
#include <pugixml.hpp>

#include <algorithm>

namespace gharial::pmu {
namespace {

/// pugixml's offsets count in the UTF-8 that it has made of the file, so lines are found in the same measure.
std::vector<std::ptrdiff_t> line_ends(std::string_view bytes, pugi::xml_encoding encoding) {
    const bool is_big = encoding == pugi::encoding_utf16_be;
    const bool is_wide = is_big || encoding == pugi::encoding_utf16_le;
    std::vector<std::ptrdiff_t> ends;
    std::ptrdiff_t offset = 0;
    unsigned previous = 0;
    for (std::size_t i = 0; i + (is_wide ? 1 : 0) < bytes.size(); i += is_wide ? 2 : 1) {
        unsigned unit = static_cast<unsigned char>(bytes[i]);
        if (is_wide) {
            const unsigned second = static_cast<unsigned char>(bytes[i + 1]);
            unit = is_big ? unit << 8 | second : second << 8 | unit;
        }
        if (unit == '\r' || (unit == '\n' && previous != '\r')) {
            ends.push_back(offset);
        }
        const bool is_surrogate = unit >= 0xd800 && unit < 0xe000;
        offset += unit < 0x80 || encoding == pugi::encoding_utf8 ? 1 : unit < 0x800 || is_surrogate ? 2 : 3;
        previous = unit;
    }
    return ends;
}

int line_at(const std::vector<std::ptrdiff_t>& ends, std::ptrdiff_t offset) {
    return 1 + static_cast<int>(std::lower_bound(ends.begin(), ends.end(), offset) - ends.begin());
}

Element to_element(pugi::xml_node node, const std::vector<std::ptrdiff_t>& ends, int depth) {
    constexpr int deepest = 3;
    constexpr std::size_t most_attributes = 32;
    constexpr std::size_t longest_value = 4096;
    Element element{.name = lower(node.name()), .line = line_at(ends, node.offset_debug())};
    if (node.type() != pugi::node_element) {
        element.refuse("text means nothing here; put it in an attribute or a comment");
    }
    if (depth > deepest) {
        element.refuse(quote(element.name) + " is inside an element that takes no others");
    }
    for (const pugi::xml_attribute attribute : node.attributes()) {
        std::string name = lower(attribute.name());
        const std::string_view value = trim(attribute.value());
        if (element.find(name)) {
            element.refuse("the attribute " + quote(name) + " is given twice; keep one");
        }
        if (element.attributes.size() == most_attributes || value.size() > longest_value) {
            element.refuse("an element may have 32 attributes of up to 4096 bytes");
        }
        element.attributes.emplace_back(std::move(name), value);
    }
    for (const pugi::xml_node child : node.children()) {
        element.children.push_back(to_element(child, ends, depth + 1));
    }
    return element;
}

} // namespace

void Element::refuse(const std::string& cause) const {
    throw Mistake(line, cause);
}

void Element::refuse_value(std::string_view attribute, std::string_view expected) const {
    refuse(std::string(attribute) + " must be " + std::string(expected) + ", not " + quote(text(attribute)));
}

void Element::allow_only(std::initializer_list<std::string_view> known) const {
    for (const auto& attribute : attributes) {
        if (std::find(known.begin(), known.end(), attribute.first) == known.end()) {
            std::string cause = "<" + name + "> has no attribute " + quote(attribute.first) + "; it takes";
            for (const std::string_view word : known) {
                cause.append(" ").append(word);
            }
            refuse(cause);
        }
    }
}

std::string Element::required(std::string_view attribute) const {
    std::string value = text(attribute);
    if (value.empty()) {
        refuse("<" + name + "> needs " + std::string(attribute) + "=");
    }
    return value;
}

std::string Element::identifier(std::string_view attribute) const {
    std::string value = required(attribute);
    if (value.size() > 80 || to_name(value) != value) {
        refuse_value(attribute, "up to 80 letters, digits and _");
    }
    return value;
}

std::optional<std::uint64_t> Element::number(std::string_view attribute, std::uint64_t largest) const {
    const auto value = to_unsigned(text(attribute), 0);
    if (find(attribute) && (!value || *value > largest)) {
        refuse_value(attribute, "a whole number up to " + std::to_string(largest));
    }
    return value;
}

std::optional<std::uint64_t> Element::code(std::string_view attribute) const {
    const auto value = to_unsigned(text(attribute), 16);
    if (find(attribute) && !value) {
        refuse_value(attribute, "a hexadecimal code such as 0x11");
    }
    return value;
}

std::vector<std::uint64_t> Element::codes(std::string_view attribute) const {
    constexpr std::uint64_t most_codes = 1024;
    std::string list = text(attribute);
    std::replace(list.begin(), list.end(), ',', ' ');
    std::vector<std::uint64_t> all;
    for (std::string_view rest = list; !trim(rest).empty();) {
        const std::string_view range = take_word(rest);
        const std::size_t dash = range.find('-');
        const auto first = to_unsigned(range.substr(0, dash), 16);
        const auto last = dash == std::string_view::npos ? first : to_unsigned(range.substr(dash + 1), 16);
        if (!first || !last || *first > *last) {
            refuse(std::string(attribute) + " takes hexadecimal codes and ranges such as 0x40-0x48, not " +
                   quote(range));
        }
        if (*last - *first >= most_codes - all.size()) {
            refuse(std::string(attribute) + " holds more than the limit of 1024 codes");
        }
        for (std::uint64_t step = 0; step <= *last - *first; ++step) {
            all.push_back(*first + step);
        }
    }
    return all;
}

std::optional<std::string_view> Element::find(std::string_view attribute) const {
    for (const auto& [key, value] : attributes) {
        if (key == attribute) {
            return value;
        }
    }
    return std::nullopt;
}

std::string Element::text(std::string_view attribute, std::string_view otherwise) const {
    return std::string(find(attribute).value_or(otherwise));
}

std::string read_spe_id(const Element& element, std::string_view otherwise) {
    std::string id = element.text("spe", otherwise);
    if (!std::all_of(id.begin(), id.end(), [](char c) { return is_name_character(c) || c == '.' || c == '-'; })) {
        element.refuse_value("spe", "a name such as armv8.2_spe");
    }
    return id;
}

Element parse_table(std::string_view bytes) {
    pugi::xml_document document;
    const pugi::xml_parse_result result = document.load_buffer(bytes.data(), bytes.size());
    const std::vector<std::ptrdiff_t> ends = line_ends(bytes, result.encoding);
    if (!result) {
        throw Mistake(line_at(ends, result.offset), "this is not well-formed XML: " + lower(result.description()));
    }
    if (const pugi::xml_node second = document.first_child().next_sibling()) {
        throw Mistake(line_at(ends, second.offset_debug()), "a second root element; a file holds one");
    }
    return to_element(document.first_child(), ends, 1);
}

} // namespace gharial::pmu
