#include "tools/html/packed_data.hpp"

#include "core/base/error.hpp"

#include <zlib.h>

#include <bit>
#include <cmath>
#include <limits>

namespace gharial::tools {
namespace {

std::string zlib_compressed(std::string_view bytes) {
    uLongf size = ::compressBound(bytes.size());
    std::string packed(size, '\0');
    if (::compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
                   bytes.size()) != Z_OK) {
        throw core::Error("cannot compress the page's data: out of memory");
    }
    packed.resize(size);
    return packed;
}

} // namespace

std::string base64_of(std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::string_view group = bytes.substr(at, 3);
        std::uint32_t bits = 0;
        for (std::size_t index = 0; index < 3; ++index) {
            bits = bits << 8 | (index < group.size() ? static_cast<unsigned char>(group[index]) : 0);
        }
        for (std::size_t index = 0; index < 4; ++index) {
            text += index <= group.size() ? digits[bits >> (18 - 6 * index) & 63] : '=';
        }
    }
    return text;
}

void PackedColumns::Column::add(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) {
        bytes_ += static_cast<char>(value | 0x80);
    }
    bytes_ += static_cast<char>(value);
    ++count_;
}

void PackedColumns::Column::add_float(double value) {
    const bool fits = std::abs(value) <= std::numeric_limits<float>::max();
    const auto bits = std::bit_cast<std::uint32_t>(fits ? static_cast<float>(value) : std::nanf(""));
    for (int shift = 0; shift < 32; shift += 8) {
        bytes_ += static_cast<char>(bits >> shift);
    }
    ++count_;
}

std::map<std::string, std::vector<std::size_t>> PackedColumns::layout() const {
    std::map<std::string, std::vector<std::size_t>> places;
    std::size_t offset = 0;
    for (const auto& [name, column] : columns_) {
        places[name] = {offset, column.count_};
        offset += column.bytes_.size();
    }
    return places;
}

std::string PackedColumns::text_with(std::string header) const {
    header += '\n';
    for (const auto& entry : columns_) {
        header += entry.second.bytes_;
    }
    return base64_of(zlib_compressed(header));
}

} // namespace gharial::tools
