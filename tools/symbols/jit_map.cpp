#include "tools/symbols/jit_map.hpp"

#include <gharial/parse.hpp>

namespace gharial::tools {
namespace {

std::optional<std::uint64_t> take_hexadecimal(std::string_view& line) {
    const std::string_view word = take_word(line);
    return to_unsigned(word.starts_with("0x") ? word.substr(2) : word, 16);
}

} // namespace

JitMap::JitMap(std::string_view text) {
    while (!text.empty()) {
        std::string_view line = trim(take_line(text));
        if (line.empty()) {
            continue;
        }
        const auto start = take_hexadecimal(line);
        const auto size = take_hexadecimal(line);
        if (!start || !size || *start + *size < *start || trim(line).empty()) {
            ++malformed_lines_;
        } else if (*size != 0) {
            const std::uint64_t end = *start + *size;
            split_at(*start);
            split_at(end);
            pieces_.erase(pieces_.lower_bound(*start), pieces_.lower_bound(end));
            pieces_[*start] = {end, trim(line)};
        }
    }
}

void JitMap::split_at(std::uint64_t address) {
    auto piece = pieces_.lower_bound(address);
    if (piece != pieces_.begin() && (--piece)->second.end > address) {
        pieces_[address] = piece->second;
        piece->second.end = address;
    }
}

std::string_view JitMap::find(std::uint64_t address) const {
    auto piece = pieces_.upper_bound(address);
    return piece != pieces_.begin() && address < (--piece)->second.end ? piece->second.name : std::string_view();
}

} // namespace gharial::tools
