#pragma once

// An event's fields as text, with names for the kernel's addresses.

#include "tools/capture/capture_index.hpp"
#include "tools/symbols/kernel_symbols.hpp"
#include "tools/trace/trace_event.hpp"

#include <unordered_map>

namespace gharial::tools {

class KernelNames {
public:
    struct Place {
        std::string_view function; ///< empty if there is none
        std::uint64_t offset = 0;
    };

    KernelNames(KernelSymbols& symbols, const CaptureIndex& index);

    Place find(std::uint64_t address);
    /// "schedule+0x1c", or empty.
    std::string name(std::uint64_t address);

    /// The kernel's constant strings by address, with its backslash escapes.
    const std::unordered_map<std::uint64_t, std::string_view>& strings() const { return strings_; }
    /// What a `char *` field points to, if that is one of them.
    std::optional<std::string_view> string_of(const TraceField& field, std::string_view record) const;

private:
    KernelSymbols& symbols_;
    std::unordered_map<std::uint64_t, std::string_view> strings_;
    std::unordered_map<const char*, std::uint64_t> starts_; ///< by the place of the function's name
};

/// Calls `use` with an integer's value, or with each of an array's.
template <typename Use>
void for_each_item(const TraceField& field, std::string_view bytes, Use use) {
    const std::size_t size = field.shape == TraceField::Shape::integer ? bytes.size() : field.item_size;
    for (; size != 0 && bytes.size() >= size; bytes.remove_prefix(size)) {
        use(field.integer(bytes.substr(0, size)));
    }
}

void append_decimal(std::string& text, std::int64_t value, bool is_signed);
void append_hexadecimal(std::string& text, std::uint64_t value); ///< after "0x"

/// "name=value ...", for an event that its print format cannot show.
void append_fields(std::string& text, const TraceEvent& event, KernelNames& names);

/// Adds " [field=function]" for each kernel address that the text does not name yet.
void append_unnamed_addresses(std::string& text, const TraceEvent& event, KernelNames& names);

} // namespace gharial::tools
