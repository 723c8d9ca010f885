#include "core/input/xml.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/input/words.hpp"

#include <gharial/parse.hpp>
#include <pugixml.hpp>

#include <algorithm>

namespace gharial::core {
namespace {

class XmlReader {
public:
    XmlReader(std::string_view text, std::string source) : text_(text), source_(std::move(source)) {}

    XmlElement read() {
        pugi::xml_document document;
        // As a fragment, text outside the root is kept, so that it can be refused.
        const pugi::xml_parse_result result = document.load_buffer(
            text_.data(), text_.size(), pugi::parse_default | pugi::parse_fragment, pugi::encoding_utf8);
        if (!result) {
            refuse(line_at(result.offset), "this is not well-formed XML: " + lower_case(result.description()));
        }
        std::optional<XmlElement> root;
        for (const pugi::xml_node node : document.children()) {
            if (node.type() != pugi::node_element) {
                const std::size_t start = text_.find_first_not_of(" \t\r\n", node.offset_debug());
                refuse(line_at(start), "this is not XML: text stands outside the root element");
            }
            if (root) {
                refuse(line_at(node.offset_debug()), "a second root element; a file holds one XML document");
            }
            root = read_element(node, 1);
        }
        if (!root) {
            refuse(0, "the XML holds no element");
        }
        return std::move(*root);
    }

private:
    [[noreturn]] void refuse(int line, std::string_view message) const { throw Error({source_, line}, message); }

    /// Offsets come in rising order, so the text is counted once.
    int line_at(std::size_t offset) {
        offset = std::clamp(offset, counted_, text_.size());
        line_ += static_cast<int>(std::count(text_.begin() + counted_, text_.begin() + offset, '\n'));
        counted_ = offset;
        return line_;
    }

    XmlElement read_element(pugi::xml_node node, int depth) {
        XmlElement element{.name = lower_case(node.name()), .line = line_at(node.offset_debug())};
        if (depth > deepest_xml) {
            refuse(element.line, formatted("elements are nested deeper than the limit of {}", deepest_xml));
        }
        if (++elements_ > most_xml_elements) {
            refuse(element.line, formatted("more elements than the limit of {}", most_xml_elements));
        }
        for (const pugi::xml_attribute attribute : node.attributes()) {
            std::string name = lower_case(attribute.name());
            if (element.find(name)) {
                refuse(element.line, formatted("the attribute {} is given twice; keep one", in_quotes(name)));
            }
            if (element.attributes.size() == most_xml_attributes) {
                refuse(element.line, formatted("more attributes than the limit of {}", most_xml_attributes));
            }
            element.attributes.emplace_back(std::move(name), attribute.value());
        }
        for (const pugi::xml_node child : node.children()) {
            if (child.type() == pugi::node_element) {
                element.children.push_back(read_element(child, depth + 1));
            } else {
                element.text += child.value();
            }
        }
        return element;
    }

    std::string_view text_;
    std::string source_;
    std::size_t counted_ = 0;
    int line_ = 1;
    std::size_t elements_ = 0;
};

/// printable, but for the white space that XML can hold.
std::string xml_characters(std::string_view text) {
    std::string result;
    for (std::size_t space = 0; (space = text.find_first_of("\t\n\r")) != std::string_view::npos;) {
        result += printable(text.substr(0, space)) + text[space];
        text.remove_prefix(space + 1);
    }
    return result + printable(text);
}

/// pugixml takes any byte above ASCII in a name, and XML does not.
std::string xml_name(std::string_view name) {
    std::string result;
    for (const unsigned char byte : name) {
        result += byte < 0x80 ? std::string(1, static_cast<char>(byte)) : formatted("_x{:02x}", byte);
    }
    return result;
}

void append_element(pugi::xml_node parent, const XmlElement& element) {
    pugi::xml_node node = parent.append_child(xml_name(element.name).c_str());
    for (const auto& [name, value] : element.attributes) {
        node.append_attribute(xml_name(name).c_str()).set_value(xml_characters(value).c_str());
    }
    if (const std::string_view text = trim(element.text); !text.empty()) {
        node.text().set(xml_characters(text).c_str());
    }
    for (const XmlElement& child : element.children) {
        append_element(node, child);
    }
}

struct StringWriter : pugi::xml_writer {
    void write(const void* data, std::size_t size) override { text.append(static_cast<const char*>(data), size); }

    std::string text;
};

} // namespace

std::optional<std::string_view> XmlElement::find(std::string_view attribute) const {
    for (const auto& entry : attributes) {
        if (entry.first == attribute) {
            return entry.second;
        }
    }
    return std::nullopt;
}

std::string XmlElement::value(std::string_view attribute) const {
    return std::string(find(attribute).value_or(""));
}

void XmlElement::set(std::string_view attribute, std::string new_value) {
    for (auto& entry : attributes) {
        if (entry.first == attribute) {
            entry.second = std::move(new_value);
            return;
        }
    }
    attributes.emplace_back(attribute, std::move(new_value));
}

XmlElement parse_xml(std::string_view text, const std::string& source) {
    return XmlReader(text, source).read();
}

std::string write_xml(const XmlElement& root) {
    pugi::xml_document document;
    append_element(document.root(), root);
    StringWriter writer;
    writer.text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
    document.save(writer, "  ", pugi::format_indent | pugi::format_no_declaration, pugi::encoding_utf8);
    return std::move(writer.text);
}

} // namespace gharial::core
