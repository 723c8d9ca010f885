#include "tools/trace/field_text.hpp"

#include "tools/trace/event_kinds.hpp"

#include <gharial/parse.hpp>

#include <charconv>
#include <utility>

namespace gharial::tools {

KernelNames::KernelNames(KernelSymbols& symbols, const CaptureIndex& index) : symbols_(symbols) {
    for (std::string_view line : attribute_items(index, "ftrace.strings", '\n')) {
        const auto address = to_unsigned(take_word(line), 0); // 0xc0001000 : "text"
        take_until(line, '"');
        if (address && line.ends_with('"')) {
            strings_.emplace(*address, line.substr(0, line.size() - 1));
        }
    }
}

std::optional<std::string_view> KernelNames::string_of(const TraceField& field, std::string_view record) const {
    const auto address = field.is_text_pointer ? field.integer_in(record) : std::nullopt;
    // A 32-bit pointer may be declared as signed.
    const std::uint64_t mask = field.size == 4 ? UINT32_MAX : UINT64_MAX;
    const auto found = address ? strings_.find(static_cast<std::uint64_t>(*address) & mask) : strings_.end();
    return found == strings_.end() ? std::nullopt : std::optional(found->second);
}

KernelNames::Place KernelNames::find(std::uint64_t address) {
    const std::string_view function = symbols_.find(address).name;
    if (function.empty()) {
        return {};
    }
    const auto [start, is_new] = starts_.emplace(function.data(), address);
    // A match does not say where its function starts: that is the lowest address with the same match.
    for (std::uint64_t step = 1U << 20U; is_new && step != 0; step /= 2) {
        if (step <= start->second && symbols_.find(start->second - step).name.data() == function.data()) {
            start->second -= step;
        }
    }
    return {function, address - start->second};
}

std::string KernelNames::name(std::uint64_t address) {
    const Place place = find(address);
    std::string text(place.function);
    if (place.offset != 0) {
        text += '+';
        append_hexadecimal(text, place.offset);
    }
    return text;
}

void append_decimal(std::string& text, std::int64_t value, bool is_signed) {
    char digits[24];
    text.append(digits, is_signed ? std::to_chars(digits, std::end(digits), value).ptr
                                  : std::to_chars(digits, std::end(digits), static_cast<std::uint64_t>(value)).ptr);
}

void append_hexadecimal(std::string& text, std::uint64_t value) {
    char digits[24];
    text.append("0x").append(digits, std::to_chars(digits, std::end(digits), value, 16).ptr);
}

void append_fields(std::string& text, const TraceEvent& event, KernelNames& names) {
    const char* gap = "";
    for (const TraceField& field : event.kind->format.fields) {
        if (field.is_common) {
            continue;
        }
        text.append(std::exchange(gap, " ")).append(field.name) += '=';
        const auto string = names.string_of(field, event.record);
        const auto bytes = string ? string : field.bytes_in(event.record);
        if (!bytes || string || field.shape == TraceField::Shape::text) {
            text += bytes.value_or("?");
            continue;
        }
        const char* comma = "";
        text += field.shape == TraceField::Shape::array ? "{" : "";
        for_each_item(field, *bytes, [&](std::int64_t value) {
            constexpr std::uint64_t lowest_likely_address = 1U << 31U;
            const auto bits = static_cast<std::uint64_t>(value);
            text += std::exchange(comma, ",");
            if (!field.may_be_address || field.is_signed || bits < lowest_likely_address) {
                append_decimal(text, value, field.is_signed);
            } else if (const std::string name = names.name(bits); !name.empty()) {
                text += name;
            } else {
                append_hexadecimal(text, bits);
            }
        });
        text += field.shape == TraceField::Shape::array ? "}" : "";
    }
}

void append_unnamed_addresses(std::string& text, const TraceEvent& event, KernelNames& names) {
    for (const TraceField& field : event.kind->format.fields) {
        const auto value = field.may_be_address ? field.integer_in(event.record) : std::nullopt;
        const auto address = static_cast<std::uint64_t>(value.value_or(0));
        if (value && !names.string_of(field, event.record) &&
            text.find(names.find(address).function) == std::string::npos) {
            text.append(" [").append(field.name).append("=").append(names.name(address)) += ']';
        }
    }
}

} // namespace gharial::tools
