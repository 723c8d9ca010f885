#pragma once

#include "tools/trace/field_text.hpp"

namespace gharial::tools {

struct DecodedField {
    std::string_view name;
    /// std::monostate: its data lies outside the record.
    std::variant<std::monostate, std::int64_t, std::string_view, std::vector<std::int64_t>> value;
    bool is_signed = true; ///< if not, its integers are the bits of unsigned ones
};

/// An event's own fields, as `report --list-events --json` lists them. The views hold as long as the event's.
std::vector<DecodedField> decode_fields(const TraceEvent& event, const KernelNames& names);

} // namespace gharial::tools
