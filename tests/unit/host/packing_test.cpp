#include "core/apc/frame_buffer.hpp"

#include <gtest/gtest.h>

namespace gharial::core {
namespace {

std::string packed(std::int64_t value) {
    FrameBuffer buffer;
    buffer.p64(value);
    return std::string(buffer.contents());
}

std::string packed_slowly(std::int64_t value) {
    std::string bytes;
    for (; value < -64 || value > 63; value >>= 7) {
        bytes += static_cast<char>(value | 0x80);
    }
    return bytes + static_cast<char>(value & 0x7f);
}

TEST(Packing, MatchesTheFormatsVectors) {
    using namespace std::string_literals;
    EXPECT_EQ(packed(0), "\x00"s);
    EXPECT_EQ(packed(63), "\x3f");
    EXPECT_EQ(packed(64), "\xc0\x00"s);
    EXPECT_EQ(packed(-1), "\x7f");
    EXPECT_EQ(packed(-65), "\xbf\x7f");
    EXPECT_EQ(packed(429389), "\xcd\x9a\x1a");
    EXPECT_EQ(packed(2147483647), "\xff\xff\xff\xff\x07");
}

TEST(Packing, AgreesWithTheLoopAtEveryWidth) {
    for (int bit = 0; bit < 64; ++bit) {
        const std::uint64_t power = std::uint64_t{1} << bit;
        for (const std::uint64_t word : {power, power - 1, ~power, ~(power - 1), 0x9e3779b97f4a7c15 >> bit}) {
            EXPECT_EQ(packed(static_cast<std::int64_t>(word)), packed_slowly(static_cast<std::int64_t>(word))) << word;
        }
    }
}

TEST(Packing, AFrameOpensWithItsLengthAndTextEndsAtItsFirstNul) {
    using namespace std::string_view_literals;
    FrameBuffer buffer;
    buffer.begin_frame(apc::Frame::external);
    buffer.cstr("ab\0cd"sv);
    buffer.end_frame();
    EXPECT_EQ(buffer.contents(), "\x04\0\0\0\x0a\x61\x62\0"sv);
}

} // namespace
} // namespace gharial::core
