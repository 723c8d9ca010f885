#pragma once

#include <gharial/parse.hpp>

#include <array>

namespace gharial::system {

/// The first `count` words of a line, if they are all numbers.
template <std::size_t count>
std::optional<std::array<std::uint64_t, count>> numeric_columns(std::string_view line) {
    std::array<std::uint64_t, count> columns{};
    for (std::uint64_t& column : columns) {
        const auto number = to_unsigned(take_word(line));
        if (!number) {
            return std::nullopt;
        }
        column = *number;
    }
    return columns;
}

} // namespace gharial::system
