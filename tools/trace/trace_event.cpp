#include "tools/trace/trace_event.hpp"

#include <gharial/parse.hpp>

#include <cctype>

namespace gharial::tools {
namespace {

/// Where the next word that opens with NAME= starts; the size of the text if there is none.
std::size_t next_field_start(std::string_view text, std::size_t from) {
    std::size_t start = from;
    for (std::size_t at = from; at < text.size(); ++at) {
        if (text[at] == '=' && at > start && (start == 0 || text[start - 1] == ' ' || text[start - 1] == '[')) {
            return start;
        }
        if (std::isalnum(static_cast<unsigned char>(text[at])) == 0 && text[at] != '_') {
            start = at + 1;
        }
    }
    return text.size();
}

} // namespace

std::optional<TextField> take_text_field(std::string_view& text) {
    const std::size_t start = next_field_start(text, 0);
    if (start == text.size()) {
        return std::nullopt;
    }
    const std::size_t equals = text.find('=', start);
    std::size_t end = next_field_start(text, equals + 1);
    end -= end < text.size() && text[end - 1] == '[' ? 1 : 0;
    TextField field{text.substr(start, equals - start), trim(text.substr(equals + 1, end - equals - 1))};
    const std::string_view closing = start > 0 && text[start - 1] == '[' ? "]" : " ==>";
    field.value.remove_suffix(field.value.ends_with(closing) ? closing.size() : 0);
    text.remove_prefix(end);
    return field;
}

std::optional<std::int64_t> TraceEvent::integer(std::string_view field) const {
    if (is_line) {
        std::string_view value = string(field);
        return to_integer(take_word(value), 0);
    }
    const TraceField* found = kind->format.find(field);
    return found != nullptr ? found->integer_in(record) : std::nullopt;
}

std::string_view TraceEvent::string(std::string_view field) const {
    if (is_line) {
        std::string_view rest = text;
        while (const auto next = take_text_field(rest)) {
            if (next->name == field) {
                return next->value;
            }
        }
        return {};
    }
    const TraceField* found = kind->format.find(field);
    return found != nullptr && found->shape == TraceField::Shape::text ? found->bytes_in(record).value_or("") : "";
}

std::string_view TraceEvent::marker_text() const {
    std::string_view written = is_line ? text : string("buf");
    written.remove_suffix(written.ends_with('\n') ? 1 : 0);
    return written;
}

} // namespace gharial::tools
