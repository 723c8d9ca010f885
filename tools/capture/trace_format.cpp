#include "tools/capture/trace_format.hpp"

#include <gharial/parse.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

namespace gharial::tools {
namespace {

constexpr std::uint64_t largest_trace_record = 1U << 24U;
constexpr std::size_t most_trace_fields = 256;
constexpr std::size_t longest_trace_name = 256;

bool is_integer_size(std::uint64_t size) {
    return size <= 8 && std::has_single_bit(size);
}

bool remove_prefix(std::string_view& text, std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    text = found ? trim(text.substr(prefix.size())) : text;
    return found;
}

/// 0 for `long` and pointers.
std::optional<std::uint32_t> size_of_type(std::string_view type) {
    static constexpr std::pair<std::string_view, std::uint32_t> endings[] = {
        {"long long", 8}, {"long", 0}, {"*", 0},  {"cpumask_t", 0}, {"char", 1}, {"bool", 1},
        {"short", 2},     {"int", 4},  {"64", 8}, {"64_t", 8},      {"32", 4},   {"32_t", 4},
        {"16", 2},        {"16_t", 2}, {"u8", 1}, {"s8", 1},        {"8_t", 1}};
    for (const auto& [ending, size] : endings) {
        if (type.ends_with(ending)) {
            return size;
        }
    }
    return std::nullopt;
}

void shape_array(TraceField& field, std::string_view type, std::uint64_t length) {
    // The oldest kernels give a located string no type.
    if (type == "char" || type.empty()) {
        field.shape = TraceField::Shape::text;
        return;
    }
    field.shape = TraceField::Shape::array;
    if (field.place == TraceField::Place::fixed && length != 0 && field.size % length == 0 &&
        is_integer_size(field.size / length)) {
        field.item_size = static_cast<std::uint32_t>(field.size / length);
    } else {
        field.item_size = size_of_type(type).value_or(1);
        field.is_opaque = !size_of_type(type);
    }
}

/// "char comm[16]", "__data_loc char[] name", "const char * file".
void apply_declaration(std::string_view declaration, TraceField& field) {
    std::optional<std::string_view> length;
    if (const std::size_t bracket = declaration.find('[');
        declaration.ends_with(']') && bracket != std::string_view::npos) {
        length = declaration.substr(bracket + 1, declaration.size() - bracket - 2);
        declaration = trim(declaration.substr(0, bracket));
    }
    const std::size_t name_start = declaration.find_last_of(" *") + 1;
    field.name = declaration.substr(name_start, longest_trace_name);
    field.is_common = field.name.starts_with("common_");
    std::string_view type = trim(declaration.substr(0, name_start));
    if (field.size == 4 && remove_prefix(type, "__data_loc")) {
        field.place = TraceField::Place::located;
    } else if (field.size == 4 && remove_prefix(type, "__rel_loc")) {
        field.place = TraceField::Place::relative;
    } else if (field.size == 0) {
        field.place = TraceField::Place::rest;
    }
    remove_prefix(type, "const ");
    type = trim(take_until(type, '['));
    field.may_be_address = type.ends_with('*') || type.ends_with("long");
    if (length || field.place != TraceField::Place::fixed) {
        shape_array(field, type, to_unsigned(length.value_or("")).value_or(0));
    } else if (is_integer_size(field.size)) {
        field.is_text_pointer = type == "char *" || type == "char*";
    } else {
        field.shape = TraceField::Shape::array;
        field.is_opaque = true;
    }
}

/// "field:pid_t next_pid; offset:56; size:4; signed:1;"
std::optional<TraceField> parse_field_line(std::string_view line) {
    if (!trim(take_until(line, ':')).starts_with("field")) {
        return std::nullopt;
    }
    const std::string_view declaration = trim(take_until(line, ';'));
    const auto take_number = [&](std::string_view label) {
        std::string_view part = take_until(line, ';');
        return trim(take_until(part, ':')) == label ? to_unsigned(part) : std::nullopt;
    };
    const auto offset = take_number("offset");
    const auto size = take_number("size");
    if (!offset || !size || *offset > largest_trace_record || *size > largest_trace_record) {
        return std::nullopt;
    }
    TraceField field{.offset = static_cast<std::uint32_t>(*offset),
                     .size = static_cast<std::uint32_t>(*size),
                     .is_signed = take_number("signed").value_or(0) != 0};
    apply_declaration(declaration, field);
    return field.name.empty() ? std::nullopt : std::optional(std::move(field));
}

} // namespace

std::optional<std::string_view> TraceField::bytes_in(std::string_view record) const {
    const bool must_be_whole = shape == Shape::integer || place == Place::located || place == Place::relative;
    if (offset + (must_be_whole ? size : 0) > record.size()) {
        return std::nullopt;
    }
    std::string_view bytes = place == Place::rest ? record.substr(offset) : record.substr(offset, size);
    if (place == Place::located || place == Place::relative) {
        std::uint16_t start_and_size[2];
        std::memcpy(start_and_size, bytes.data(), sizeof start_and_size);
        const std::size_t start = start_and_size[0] + (place == Place::relative ? offset + size : 0);
        if (start + start_and_size[1] > record.size()) {
            return std::nullopt;
        }
        bytes = record.substr(start, start_and_size[1]);
    }
    return shape == Shape::text ? bytes.substr(0, bytes.find('\0')) : bytes;
}

std::int64_t TraceField::integer(std::string_view bytes) const {
    std::uint64_t value = 0;
    std::memcpy(&value, bytes.data(), bytes.size());
    const std::size_t spare_bits = 64 - 8 * bytes.size();
    return is_signed ? static_cast<std::int64_t>(value << spare_bits) >> spare_bits : static_cast<std::int64_t>(value);
}

std::optional<std::int64_t> TraceField::integer_in(std::string_view record) const {
    if (shape != Shape::integer || offset + size > record.size()) {
        return std::nullopt;
    }
    return integer(record.substr(offset, size));
}

const TraceField* TraceFormat::find(std::string_view field) const {
    const auto found =
        std::find_if(fields.begin(), fields.end(), [&](const TraceField& other) { return other.name == field; });
    return found == fields.end() ? nullptr : &*found;
}

std::vector<TraceField> parse_trace_fields(std::string_view text) {
    std::vector<TraceField> fields;
    while (!text.empty() && !text.starts_with("print fmt:") && fields.size() < most_trace_fields) {
        if (auto field = parse_field_line(take_line(text))) {
            fields.push_back(std::move(*field));
        }
    }
    return fields;
}

std::optional<TraceFormat> parse_trace_format(std::string_view text) {
    std::string_view rest = text;
    std::string_view name = take_line(rest);
    std::string_view id = take_line(rest);
    const auto number = take_word(name) == "name:" && take_word(id) == "ID:" ? to_unsigned(id) : std::nullopt;
    if (!number || trim(name).empty()) {
        return std::nullopt;
    }
    return TraceFormat{*number, std::string(trim(name).substr(0, longest_trace_name)), std::string(text),
                       parse_trace_fields(rest)};
}

} // namespace gharial::tools
