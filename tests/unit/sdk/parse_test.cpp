#include <gharial/elf_notes.hpp>
#include <gharial/parse.hpp>
#include <gharial/processes.hpp>

#include <gtest/gtest.h>

#include <limits>

namespace gharial {
namespace {

TEST(Parse, TakesLinesAndWordsToTheEnd) {
    std::string_view text = "  one\ttwo\n\nthree";
    std::string_view line = take_line(text);
    EXPECT_EQ(take_word(line), "one");
    EXPECT_EQ(take_word(line), "two");
    EXPECT_EQ(take_word(line), "");
    EXPECT_EQ(take_line(text), "");
    EXPECT_EQ(take_line(text), "three");
    EXPECT_TRUE(text.empty());
    EXPECT_EQ(trim(" \r\n a b \t"), "a b");
}

TEST(Parse, IntegersReachBothLimitsAndNoFurther) {
    EXPECT_EQ(to_integer("9223372036854775807"), std::numeric_limits<std::int64_t>::max());
    EXPECT_EQ(to_integer("-9223372036854775808"), std::numeric_limits<std::int64_t>::min());
    EXPECT_EQ(to_integer("9223372036854775808"), std::nullopt);
    EXPECT_EQ(to_integer("-9223372036854775809"), std::nullopt);
    EXPECT_EQ(to_unsigned("18446744073709551615"), std::numeric_limits<std::uint64_t>::max());
    EXPECT_EQ(to_unsigned("18446744073709551616"), std::nullopt);
    EXPECT_EQ(to_unsigned("-1"), std::nullopt);
}

TEST(Parse, BaseZeroIsDecimalOrHexadecimal) {
    EXPECT_EQ(to_integer(" -0x1F\n", 0), -31);
    EXPECT_EQ(to_integer("010", 0), 10);
    EXPECT_EQ(to_integer("0x10"), std::nullopt);
    EXPECT_EQ(to_unsigned("ff", 16), 255U);
}

TEST(Parse, TheWholeTextMustBeTheNumber) {
    for (const char* text : {"", " ", "-", "--1", "+-1", "1 2", "12kB", "0x", "nan", "inf", "1e999"}) {
        EXPECT_EQ(to_integer(text, 0), std::nullopt) << text;
        EXPECT_EQ(to_real(text), std::nullopt) << text;
    }
    EXPECT_EQ(to_real(" -1.5e2\n"), -150.0);
}

TEST(Parse, CpuLists) {
    EXPECT_EQ(to_cpu_list("0-2,8\n"), (std::vector{0, 1, 2, 8}));
    EXPECT_EQ(to_cpu_list("\n"), std::vector<int>{});
    for (const char* text : {"2-1", "0,,1", "a", "0-", "0-4000000000"}) {
        EXPECT_EQ(to_cpu_list(text), std::nullopt) << text;
    }
}

TEST(Parse, AParentFollowsTheLastBracket) {
    EXPECT_EQ(parent_in_stat("7 (a) R 9 (b) S 3 7 7\n"), 3);
    for (const char* text : {"", "7 8 9", "7 (a) S", "7 (a) S -1", "7 (a) S 4294967296"}) {
        EXPECT_EQ(parent_in_stat(text), std::nullopt) << text;
    }
}

TEST(Parse, ABuildIdIsFoundOnlyIfItIsWholeAndGnus) {
    const auto note = [](const std::string& owner, const std::string& id) {
        const std::uint32_t header[] = {4, static_cast<std::uint32_t>(id.size()), 3};
        return std::string(reinterpret_cast<const char*>(header), sizeof header) + owner + '\0' + id;
    };
    const std::string notes = note("Xen", "abc") + '\0' + note("GNU", "12345");
    EXPECT_EQ(build_id_in_notes(notes), "12345");
    for (std::size_t size = 0; size < notes.size(); ++size) {
        EXPECT_EQ(build_id_in_notes(std::string_view(notes).substr(0, size)), "") << size;
    }
}

} // namespace
} // namespace gharial
