#include <gharial/events_xml.hpp>

namespace gharial {
namespace {

/// The length of the well-formed UTF-8 character that opens `text`, or 0.
std::size_t character_size(std::string_view text) {
    const auto byte = [text](std::size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U; };
    const unsigned lead = byte(0);
    if (lead < 0x80) {
        return lead >= 0x20 ? 1 : 0;
    }
    const std::size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    char32_t code = lead & (0xffU >> (size + 1));
    for (std::size_t i = 1; i < size; ++i) {
        if ((byte(i) & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (byte(i) & 0x3f);
    }
    constexpr char32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const bool allowed = lead >= 0xc2 && lead <= 0xf4 && code >= smallest[size] && code <= 0x10ffff &&
                         (code < 0xd800 || code > 0xdfff) && code != 0xfffe && code != 0xffff;
    return allowed ? size : 0;
}

void append_escaped(std::string& xml, std::string_view text) {
    while (!text.empty()) {
        const std::size_t size = character_size(text);
        switch (text.front()) {
        case '&': xml += "&amp;"; break;
        case '<': xml += "&lt;"; break;
        case '>': xml += "&gt;"; break;
        case '"': xml += "&quot;"; break;
        default: xml += size == 0 ? "?" : text.substr(0, size);
        }
        text.remove_prefix(size == 0 ? 1 : size);
    }
}

} // namespace

void EventsXml::begin_category(std::string_view name, AttributeList attributes) {
    body_ += in_category_ ? "</category>\n<category" : "<category";
    append({{"name", name}});
    append(attributes);
    body_ += ">\n";
    in_category_ = true;
}

void EventsXml::add_event(AttributeList attributes) {
    if (!in_category_) {
        begin_category("Other");
    }
    body_ += "<event";
    append(attributes);
    body_ += "/>\n";
}

std::string EventsXml::text() const {
    return "<events>\n" + body_ + (in_category_ ? "</category>\n" : "") + "</events>\n";
}

void EventsXml::append(AttributeList attributes) {
    for (const auto& [name, value] : attributes) {
        if (!value.empty()) {
            body_.append(" ").append(name).append("=\"");
            append_escaped(body_, value);
            body_ += '"';
        }
    }
}

} // namespace gharial
