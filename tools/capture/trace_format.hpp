#pragma once

// The layout of a kernel event's records, from its tracefs `format` file. No offset or size is assumed or trusted.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gharial::tools {

struct TraceField {
    enum class Place : std::uint8_t {
        fixed,
        rest,     ///< from its offset to the end of the record
        located,  ///< __data_loc: it holds the offset and size of its data
        relative, ///< __rel_loc: the same, from its own end
    };
    enum class Shape : std::uint8_t { integer, text, array };

    std::string name;
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
    std::uint32_t item_size = 1; ///< of an array; 0: the target's `long`
    Place place = Place::fixed;
    Shape shape = Shape::integer;
    bool is_signed = false;
    bool is_common = false;
    bool may_be_address = false;
    bool is_text_pointer = false; ///< the text stayed in the target's memory
    bool is_opaque = false;       ///< of a type that we do not know, so an array of bytes

    /// Nothing if it lies outside the record. Text ends before its NUL, and an array where the record does.
    std::optional<std::string_view> bytes_in(std::string_view record) const;
    /// `bytes` is the whole field, or one item. An unsigned 64-bit value keeps its bits.
    std::int64_t integer(std::string_view bytes) const;
    std::optional<std::int64_t> integer_in(std::string_view record) const;
};

struct TraceFormat {
    std::uint64_t id = 0;
    std::string name;
    std::string text; ///< the whole file
    std::vector<TraceField> fields;

    const TraceField* find(std::string_view field) const;
};

/// Nothing without a name and an id. Fields that make no sense are left out.
std::optional<TraceFormat> parse_trace_format(std::string_view text);

/// The `field:` lines of a format file, or of header_page.
std::vector<TraceField> parse_trace_fields(std::string_view text);

} // namespace gharial::tools
