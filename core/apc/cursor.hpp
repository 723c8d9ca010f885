#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string_view>

namespace gharial::core {

static_assert(std::endian::native == std::endian::little, "captures are read in place, and are little-endian");

/// Bytes that break the format. Decoding stops there, and what came before stands.
class Malformed : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Reads APC's primitives from bytes that it does not own. Throws Malformed instead of passing their end.
class Cursor {
public:
    explicit Cursor(std::string_view bytes) : at_(bytes.data()), end_(at_ + bytes.size()) {}

    bool empty() const { return at_ == end_; }
    std::size_t left() const { return static_cast<std::size_t>(end_ - at_); }
    std::string_view rest() const { return {at_, left()}; }

    std::string_view take(std::uint64_t size) {
        if (size > left()) {
            ran_out();
        }
        const char* start = at_;
        at_ += size;
        return {start, static_cast<std::size_t>(size)};
    }

    /// Checks the count first, so that a huge one cannot wrap around.
    std::string_view take_array(std::uint64_t count, std::size_t item_size) {
        if (count > left()) {
            ran_out();
        }
        return take(count * item_size);
    }

    template <typename Value>
    Value raw() {
        Value value;
        std::memcpy(&value, take(sizeof value).data(), sizeof value);
        return value;
    }
    std::uint16_t u16() { return raw<std::uint16_t>(); }
    std::uint32_t u32() { return raw<std::uint32_t>(); }
    std::int32_t i32() { return raw<std::int32_t>(); }
    std::uint64_t u64() { return raw<std::uint64_t>(); }
    double f64() { return raw<double>(); }

    std::int64_t p64() {
        // Lengths vary too much for a loop's branch to be predicted, so up to eight bytes are taken at once.
        if (const std::uint64_t ends = left() >= 8 ? ~word_at(at_) & top_bits : 0; ends != 0) {
            const int size = std::countr_zero(ends) / 8 + 1;
            std::uint64_t bits = word_at(at_);
            bits = (bits & 0x007f007f007f007fU) | (bits & 0x7f007f007f007f00U) >> 1U;
            bits = (bits & 0x00003fff00003fffU) | (bits & 0x3fff00003fff0000U) >> 2U;
            bits = (bits & 0x000000000fffffffU) | (bits & 0x0fffffff00000000U) >> 4U;
            at_ += size;
            return static_cast<std::int64_t>(bits << (64 - 7 * size)) >> (64 - 7 * size);
        }
        std::uint64_t value = 0;
        const char* at = at_;
        for (unsigned shift = 0; shift < 64; shift += 7) {
            if (at == end_) {
                ran_out();
            }
            const auto byte = static_cast<unsigned char>(*at++);
            value |= static_cast<std::uint64_t>(byte & 0x7fU) << shift;
            if (byte < 0x80) {
                const bool extend_sign = (byte & 0x40U) != 0 && shift + 7 < 64;
                at_ = at;
                return static_cast<std::int64_t>(extend_sign ? value | ~std::uint64_t{0} << (shift + 7) : value);
            }
        }
        throw Malformed("a packed number is too long");
    }
    std::int32_t p32() { return static_cast<std::int32_t>(p64()); }

    /// Passes over packed numbers without working out their values.
    void skip_packed(std::size_t count) {
        const char* at = at_;
        for (; count >= 8 && end_ - at >= 8; at += 8) {
            count -= ((~word_at(at) & top_bits) >> 7U) * (top_bits >> 7U) >> 56U; // how many bytes end a number
        }
        for (; count > 0 && at != end_; ++at) {
            count -= static_cast<unsigned char>(*at) < 0x80 ? 1 : 0;
        }
        if (count > 0) {
            ran_out();
        }
        at_ = at;
    }

    std::size_t count() {
        const std::int32_t value = p32();
        if (value < 0) {
            throw Malformed("a length is negative");
        }
        return static_cast<std::size_t>(value);
    }

    std::string_view str() { return take(count()); }

    std::string_view cstr() {
        const std::string_view text = take(rest().find('\0'));
        take(1);
        return text;
    }

private:
    static constexpr std::uint64_t top_bits = 0x8080808080808080; ///< clear in the last byte of a packed number

    static std::uint64_t word_at(const char* bytes) {
        std::uint64_t word = 0;
        std::memcpy(&word, bytes, sizeof word);
        return word;
    }

    [[noreturn]] static void ran_out() { throw Malformed("a field runs past the end of its record"); }

    const char* at_;
    const char* end_;
};

} // namespace gharial::core
