#include "core/apc/kallsyms.hpp"

#include <gharial/parse.hpp>

namespace gharial::core {

bool KernelSymbol::is_code() const {
    return (type == 't' || type == 'T' || type == 'w' || type == 'W') && text != "_etext" && text != "_einittext";
}

std::optional<KernelSymbol> parse_kernel_symbol(std::string_view line) {
    const auto address = to_unsigned(take_word(line), 16);
    const std::string_view type = take_word(line);
    line = trim(line);
    // Arm's mapping symbols mark kinds of bytes, and absolute symbols are not addresses.
    if (!address || type.size() != 1 || line.empty() || line.front() == '$' || type[0] == 'A' || type[0] == 'a') {
        return std::nullopt;
    }
    return KernelSymbol{*address, type[0], line};
}

} // namespace gharial::core
