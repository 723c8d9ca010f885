#pragma once

#include "core/apc/format.hpp"

#include <bit>
#include <cstring>
#include <memory>
#include <string_view>

namespace gharial::core {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t longest_packed = 10;

/// Signed LEB128 with no branch, since every word of every sample passes here. It may write all of `longest_packed`
/// bytes, and returns the end of those that count.
inline char* pack(char* out, std::int64_t value) {
    const unsigned size = (70 - __builtin_clrsbll(value)) / 7;
    auto groups = static_cast<std::uint64_t>(value);
    groups = (groups & 0x0fffffff) | (groups & 0x00fffffff0000000) << 4;
    groups = (groups & 0x00003fff00003fff) | (groups & 0x0fffc0000fffc000) << 2;
    groups = (groups & 0x007f007f007f007f) | (groups & 0x3f803f803f803f80) << 1 | 0x8080808080808080;
    std::memcpy(out, &groups, sizeof groups);
    out[8] = static_cast<char>(value >> 56 | 0x80);
    out[9] = static_cast<char>(value >> 63);
    out[size - 1] &= 0x7f;
    return out + size;
}

/// APC's primitives and framing, into memory that is reused.
class FrameBuffer {
public:
    std::string_view contents() const { return {memory_.get(), size_}; }
    std::size_t size() const { return size_; }
    void clear() { size_ = 0; }

    /// For bulk writing: room for `bytes`, of which those up to the pointer given to `advance` are kept.
    char* room(std::size_t bytes) {
        if (capacity_ - size_ < bytes) [[unlikely]] {
            grow(size_ + bytes);
        }
        return memory_.get() + size_;
    }
    void advance(const char* end) { size_ = end - memory_.get(); }

    void p64(std::int64_t value) { advance(pack(room(longest_packed), value)); }
    void p32(std::int32_t value) { p64(value); }
    void bytes(std::string_view data);
    void f64(double value) { bytes({reinterpret_cast<const char*>(&value), sizeof value}); }
    void str(std::string_view text);
    void cstr(std::string_view text);

    /// A four-byte length of all that is written until `end_length`.
    std::size_t begin_length();
    void end_length(std::size_t place);

    void begin_frame(apc::Frame type);
    void end_frame() { end_length(frame_start_); }

private:
    void grow(std::size_t needed);

    std::unique_ptr<char[]> memory_;
    std::size_t capacity_ = 0;
    std::size_t size_ = 0;
    std::size_t frame_start_ = 0;
};

} // namespace gharial::core
