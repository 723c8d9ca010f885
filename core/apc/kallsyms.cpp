#include "core/apc/kallsyms.hpp"

#include <gharial/parse.hpp>

#include <array>

namespace gharial::core {
namespace {

constexpr std::uint8_t not_a_digit = 0x10;
constexpr auto hex_digits = [] {
    std::array<std::uint8_t, 256> values{};
    values.fill(not_a_digit);
    for (std::uint8_t value = 0; value < 16; ++value) {
        values[static_cast<unsigned char>("0123456789abcdef"[value])] = value;
    }
    return values;
}();

/// Sixteen digits and a space, without a branch for each: a kernel has over 100,000 such lines.
std::optional<std::uint64_t> take_usual_address(std::string_view& line) {
    constexpr std::size_t digits = 16;
    if (line.size() <= digits || line[digits] != ' ') {
        return std::nullopt;
    }
    std::uint64_t address = 0;
    unsigned seen = 0;
    for (std::size_t place = 0; place < digits; ++place) {
        const std::uint8_t value = hex_digits[static_cast<unsigned char>(line[place])];
        seen |= value;
        address = address << 4U | value;
    }
    if (seen >= not_a_digit) {
        return std::nullopt;
    }
    line.remove_prefix(digits + 1);
    return address;
}

} // namespace

bool KernelSymbol::is_code() const {
    return (type == 't' || type == 'T' || type == 'w' || type == 'W') && text != "_etext" && text != "_einittext";
}

std::optional<KernelSymbol> parse_kernel_symbol(std::string_view line) {
    std::optional<std::uint64_t> address = take_usual_address(line);
    if (!address) {
        address = to_unsigned(take_word(line), 16);
    }
    const std::string_view type = take_word(line);
    line = trim(line);
    // Arm's mapping symbols mark kinds of bytes, and absolute symbols are not addresses.
    if (!address || type.size() != 1 || line.empty() || line.front() == '$' || type[0] == 'A' || type[0] == 'a') {
        return std::nullopt;
    }
    return KernelSymbol{*address, type[0], line};
}

void write_kallsyms_frame(std::string_view lines, FrameBuffer& out) {
    out.begin_frame(apc::Frame::perf_attrs);
    out.p32(0);
    out.p32(static_cast<std::int32_t>(apc::AttrsMessage::kallsyms));
    out.cstr(lines);
    out.end_frame();
}

} // namespace gharial::core
