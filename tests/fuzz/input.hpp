#pragma once

#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>

namespace gharial::fuzz {

/// Removes one file, frame or record from the front. A separator, unlike a length, stays right when bytes are added.
inline std::string take_part(std::string_view& input) {
    constexpr std::string_view separator = "\n%%\n";
    const std::size_t end = std::min(input.find(separator), input.size());
    std::string part(input.substr(0, end));
    input.remove_prefix(std::min(end + separator.size(), input.size()));
    return part;
}

/// Zeros stand in for what the input lacks.
template <typename Value>
Value take_value(std::string_view& input) {
    Value value{};
    input.remove_prefix(input.copy(reinterpret_cast<char*>(&value), sizeof value));
    return value;
}

template <typename Value>
std::string bytes_of(const Value& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

} // namespace gharial::fuzz
