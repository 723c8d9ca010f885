#include "event_finder.hpp"

#include <algorithm>
#include <cstdlib>
#include <string_view>

namespace gharial::testing {
namespace {

constexpr std::string_view xml_space = " \t\r\n";

/// Removes what comes before `mark`, which it returns, and the mark.
std::string_view take_through(std::string_view& text, std::string_view mark) {
    const std::string_view before = text.substr(0, text.find(mark));
    text.remove_prefix(std::min(text.size(), before.size() + mark.size()));
    return before;
}

void skip_space(std::string_view& text) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(xml_space)));
}

std::string without_entities(std::string_view text) {
    static constexpr std::pair<std::string_view, char> entities[] = {
        {"amp", '&'}, {"lt", '<'}, {"gt", '>'}, {"quot", '"'}, {"apos", '\''}, {"#9", '\t'}, {"#10", '\n'}};
    std::string plain(take_through(text, "&"));
    while (!text.empty()) {
        const std::string_view name = take_through(text, ";");
        const auto* entity = std::find_if(std::begin(entities), std::end(entities),
                                          [name](const auto& known) { return known.first == name; });
        plain += entity != std::end(entities) ? std::string(1, entity->second) : "&" + std::string(name) + ";";
        plain += take_through(text, "&");
    }
    return plain;
}

/// `text` starts after the tag's name.
Counter take_event(std::string_view& text) {
    Counter counter;
    for (skip_space(text); !text.empty() && text.front() != '/' && text.front() != '>'; skip_space(text)) {
        std::string name(take_through(text, "="));
        name.erase(name.find_last_not_of(xml_space) + 1);
        for (char& letter : name) {
            letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
        }
        skip_space(text);
        const std::string_view quote = text.substr(0, 1);
        text.remove_prefix(quote.size());
        const std::string value = without_entities(take_through(text, quote));
        if (name == "counter") {
            counter.name = value;
        } else if (name == "event") {
            counter.event_code = std::strtoull(value.c_str(), nullptr, 0);
        } else if (name == "total_bits") {
            counter.total_bits = std::strtoul(value.c_str(), nullptr, 10);
        }
        counter.attributes.emplace_back(name, value);
    }
    return counter;
}

} // namespace

std::optional<Counter> find_event(const std::vector<Document>& documents, const std::string& name) {
    for (const Document& document : documents) {
        std::string_view text = document.xml;
        for (take_through(text, "<"); !text.empty(); take_through(text, "<")) {
            if (text.starts_with("!--")) {
                take_through(text, "-->");
            } else if (text.substr(0, text.find_first_of(xml_space)) == "event") {
                take_through(text, "event");
                if (Counter counter = take_event(text); counter.name == name) {
                    return counter;
                }
            }
        }
    }
    return std::nullopt;
}

} // namespace gharial::testing
