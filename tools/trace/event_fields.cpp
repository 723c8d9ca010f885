#include "tools/trace/event_fields.hpp"

#include <gharial/parse.hpp>

namespace gharial::tools {
namespace {

std::vector<DecodedField> fields_of_line(const TraceEvent& event) {
    if (event.kind->role == EventRole::marker) {
        return {{"buf", event.text}};
    }
    std::vector<DecodedField> fields;
    std::string_view rest = event.text;
    while (const auto field = take_text_field(rest)) {
        DecodedField& decoded = fields.emplace_back();
        decoded.name = field->name;
        if (const auto number = to_integer(field->value, 0)) {
            decoded.value.emplace<std::int64_t>(*number);
        } else {
            decoded.value.emplace<std::string_view>(field->value);
        }
    }
    return fields;
}

DecodedField field_of_record(const TraceField& field, std::string_view record, const KernelNames& names) {
    if (const auto string = names.string_of(field, record)) {
        return {field.name, *string};
    }
    const auto bytes = field.bytes_in(record);
    if (!bytes) {
        return {field.name};
    }
    if (field.shape == TraceField::Shape::text) {
        return {field.name, *bytes};
    }
    if (field.shape == TraceField::Shape::integer) {
        return {field.name, field.integer(*bytes), field.is_signed};
    }
    std::vector<std::int64_t> items;
    for_each_item(field, *bytes, [&](std::int64_t item) { items.push_back(item); });
    return {field.name, std::move(items), field.is_signed};
}

} // namespace

std::vector<DecodedField> decode_fields(const TraceEvent& event, const KernelNames& names) {
    if (event.is_line) {
        return fields_of_line(event);
    }
    std::vector<DecodedField> fields;
    for (const TraceField& field : event.kind->format.fields) {
        if (!field.is_common && !event.record.empty()) {
            fields.push_back(field_of_record(field, event.record, names));
        }
    }
    return fields;
}

} // namespace gharial::tools
