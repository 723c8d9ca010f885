#include "tools/capture/cursor.hpp"
#include "tools/capture/frame_reader.hpp"
#include "tools/capture/perf_sample.hpp"

#include <gtest/gtest.h>
#include <linux/perf_event.h>

namespace gharial::tools {
namespace {

using namespace std::string_view_literals;

TEST(Cursor, ReadsSignedPackedNumbers) {
    Cursor bytes("\x00\x3f\xc0\x00\x7f\x40\xbf\x7f\xcd\x9a\x1a\x80\x80\x80\x80\x80\x80\x80\x80\x80\x7f"sv);
    for (const std::int64_t expected :
         std::initializer_list<std::int64_t>{0, 63, 64, -1, -64, -65, 429389, INT64_MIN}) {
        EXPECT_EQ(bytes.p64(), expected);
    }
    EXPECT_TRUE(bytes.empty());
}

TEST(Cursor, ReadsAndSkipsPackedNumbersOfEveryLength) {
    std::vector<std::int64_t> numbers(20, 1);
    for (int bits = 0; bits < 63; ++bits) {
        const std::int64_t power = std::int64_t{1} << bits;
        numbers.insert(numbers.end(), {power, power - 1, -power, -power - 1, 0x5a5a5a5a5a5a5a5a >> bits});
    }
    std::string packed;
    for (std::int64_t rest : numbers) {
        for (; rest < -64 || rest >= 64; rest >>= 7) {
            packed += static_cast<char>(rest | 0x80);
        }
        packed += static_cast<char>(rest & 0x7f);
    }
    Cursor read(packed);
    for (std::size_t count = 0; count < numbers.size(); ++count) {
        Cursor skipped(packed);
        skipped.skip_packed(count);
        EXPECT_EQ(skipped.left(), read.left()) << count;
        EXPECT_EQ(read.p64(), numbers[count]);
    }
    EXPECT_THROW(Cursor(packed).skip_packed(numbers.size() + 1), Malformed);
}

TEST(Cursor, RefusesWhatRunsPastItsEnd) {
    EXPECT_THROW(Cursor("\x80").p64(), Malformed);
    EXPECT_THROW(Cursor(std::string(11, '\x80') + '\x01').p64(), Malformed);
    EXPECT_THROW(Cursor("\x05xyz").str(), Malformed);
    EXPECT_THROW(Cursor("\x7fxyz").str(), Malformed);
    EXPECT_THROW(Cursor("xyz").cstr(), Malformed);
    EXPECT_THROW(Cursor("\x01\x80").skip_packed(2), Malformed);
    EXPECT_THROW(Cursor("12345678").take_array((1ULL << 61U) + 1, 8), Malformed);
}

class OneByteAtATime final : public ByteSource {
public:
    explicit OneByteAtATime(std::string_view bytes) : bytes_(bytes) {}

    std::size_t read(std::span<char> into) override {
        const std::size_t size = bytes_.copy(into.data(), 1);
        bytes_.remove_prefix(size);
        return size;
    }
    std::string fault() const override { return {}; }

private:
    std::string_view bytes_;
};

TEST(FrameReader, JoinsShortReadsAndMarksACutFrame) {
    OneByteAtATime source("\x02\0\0\0xy\x09\0\0\0z"sv);
    FrameReader frames(source);
    const RawFrame first = frames.next().value_or(RawFrame{});
    EXPECT_EQ(first.bytes, "xy");
    EXPECT_TRUE(first.whole);
    const RawFrame second = frames.next().value_or(RawFrame{});
    EXPECT_EQ(second.bytes, "z");
    EXPECT_FALSE(second.whole);
    EXPECT_EQ(frames.offset(), 6U);
    EXPECT_FALSE(frames.next());
}

TEST(ParseSample, FindsRegistersAndStackBehindEveryEarlierField) {
    const PerfEvent event{.sample_type = (PERF_SAMPLE_CODE_PAGE_SIZE << 1U) - 1,
                          .read_format = 0x1f,
                          .branch_sample_type = 1U << 17U,
                          .user_register_mask = 0b101};
    const std::vector<std::uint64_t> words{9,
                                           0x1234,
                                           7 | 8ULL << 32U,
                                           500,
                                           0,
                                           9,
                                           9,
                                           3,
                                           1000, // identifier to period
                                           2,
                                           0,
                                           0,
                                           11,
                                           9,
                                           0,
                                           22,
                                           10,
                                           0, // a group of two
                                           2,
                                           0xa,
                                           0xb,                      // the call chain
                                           4 | 0x64636261ULL << 32U, // raw
                                           1,
                                           0,
                                           0,
                                           0,
                                           0, // one branch
                                           2,
                                           'r',
                                           's', // registers
                                           16,
                                           'k',
                                           0,
                                           8, // a stack, half used
                                           0,
                                           0,
                                           0,
                                           0,
                                           0,
                                           0,
                                           0,
                                           0,
                                           0};
    Sample sample{.event = &event};
    std::vector<Reading> readings;
    parse_sample(words, sample, readings);

    EXPECT_EQ(sample.ip, 0x1234U);
    EXPECT_EQ(sample.task.pid, 7);
    EXPECT_EQ(sample.task.tid, 8);
    EXPECT_EQ(sample.time, 500);
    EXPECT_EQ(sample.cpu, 3);
    EXPECT_EQ(sample.period, 1000U);
    ASSERT_EQ(sample.readings.size(), 2U);
    EXPECT_EQ(sample.readings[1].id, 10U);
    EXPECT_EQ(sample.readings[1].total, 22U);
    EXPECT_EQ(std::vector(sample.callchain.begin(), sample.callchain.end()), (std::vector<std::uint64_t>{0xa, 0xb}));
    EXPECT_EQ(sample.raw, "abcd");
    EXPECT_EQ(sample.user_registers, "r\0\0\0\0\0\0\0s\0\0\0\0\0\0\0"sv);
    EXPECT_EQ(sample.user_stack, "k\0\0\0\0\0\0\0"sv);
}

} // namespace
} // namespace gharial::tools
