#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace gharial::tools::barman {

struct Encoding {
    std::size_t word = 8;
    bool is_big_endian = false;

    bool operator==(const Encoding&) const = default;
};

/// Reads packed fields. Past the end each is 0, so a caller need ask only once.
class TargetBytes {
public:
    TargetBytes(std::string_view bytes, Encoding encoding) : rest_(bytes), encoding_(encoding) {}

    bool ran_out() const { return ran_out_; }
    std::size_t left() const { return rest_.size(); }

    std::string_view take(std::uint64_t size) {
        ran_out_ = ran_out_ || size > rest_.size();
        const std::string_view taken = rest_.substr(0, std::min<std::uint64_t>(size, rest_.size()));
        rest_.remove_prefix(taken.size());
        return ran_out_ ? std::string_view() : taken;
    }

    std::uint8_t u8() { return static_cast<std::uint8_t>(number(1)); }
    std::uint32_t u32() { return static_cast<std::uint32_t>(number(4)); }
    std::uint64_t u64() { return number(8); }
    std::uint64_t word() { return number(encoding_.word); }

private:
    std::uint64_t number(std::size_t size) {
        const std::string_view bytes = take(size);
        std::uint64_t value = 0;
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            value = value << 8U | static_cast<unsigned char>(bytes[encoding_.is_big_endian ? i : size - 1 - i]);
        }
        return value;
    }

    std::string_view rest_;
    Encoding encoding_;
    bool ran_out_ = false;
};

} // namespace gharial::tools::barman
