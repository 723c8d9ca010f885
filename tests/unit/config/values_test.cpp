#include "core/config/values.hpp"
#include "scratch.hpp"

namespace gharial::core {
namespace {

template <typename Value>
void expect_values(Value (*parse)(std::string_view, std::string_view, const Origin&),
                   const std::vector<std::pair<std::string, Value>>& good, const std::vector<std::string>& bad,
                   const std::string& expected) {
    for (const auto& [text, value] : good) {
        EXPECT_EQ(parse(text, "key", {}), value) << text;
    }
    for (const std::string& text : bad) {
        EXPECT_EQ(refusal([&] {
                      parse(text, "key", {"f", 2});
                  }),
                  std::string("f:2: key must be ").append(expected).append(", not '").append(text).append("'"));
    }
}

TEST(Values, Booleans) {
    expect_values(parse_boolean,
                  {{"YES", true},
                   {"True", true},
                   {"on", true},
                   {"1", true},
                   {" no ", false},
                   {"false", false},
                   {"Off", false},
                   {"0", false}},
                  {"", "maybe", "2"}, "true or false (or yes or no)");
}

TEST(Values, Numbers) {
    expect_values(parse_real, {{"-2.5", -2.5}, {"1e3", 1000}}, {"", "nan", "inf", "1,5"}, "a number such as 2.5");
    EXPECT_EQ(parse_integer("010", 0, 16, "key", {}), 10);
    EXPECT_EQ(parse_integer("0x10", 0, 16, "key", {}), 16);
    EXPECT_EQ(refusal([] { parse_integer("17", 0, 16, "-p", {"-p"}); }),
              "-p must be a whole number from 0 to 16, not '17'");
}

TEST(Values, Times) {
    expect_values(parse_seconds, {{"0", 0}, {"2.5", 2.5}, {"500ms", 0.5}, {"10 S", 10}, {"5m", 300}, {"1h", 3600}},
                  {"", "s", "-1", "9000h", "1e999", "3 days", "1m30s", "nan"},
                  "a time from 0 to a year, such as 2.5, 500ms, 10s, 5m or 1h");
}

TEST(Values, Sizes) {
    expect_values(parse_bytes, {{"4096", 4096}, {"512k", 512 << 10}, {"64 MiB", 64 << 20}, {"1.5G", 3 << 29}},
                  {"", "M", "-1K", "1025G", "99999999999999999999", "1X"},
                  "a size up to 1024G, such as 4096, 512K, 64MiB or 1G");
}

TEST(Values, Rates) {
    expect_values(parse_rate, {{"0.001", 0.001}, {"100000", 100000}, {"2 Hz", 2}, {"1kHz", 1000}},
                  {"0", "-1", "100001", "fast"}, "reads a second, from 0.001 to 100000");
    expect_values(parse_sample_rate,
                  {{"None", 0}, {"low", 101}, {"NORMAL", 1009}, {"high", 10007}, {"0", 0}, {"4kHz", 4000}},
                  {"-1", "1.5", "1e30", "fast"}, "none, low, normal, high or a whole number from 0 to 1000000");
}

TEST(Values, BufferModes) {
    expect_values(parse_buffer_mode,
                  {{"Streaming", BufferMode::streaming},
                   {"small", BufferMode::small},
                   {"normal", BufferMode::normal},
                   {"large", BufferMode::large},
                   {"FLIGHT", BufferMode::flight}},
                  {"huge"}, "streaming, small, normal, large or flight");
}

TEST(Values, Triggers) {
    const Trigger above = parse_trigger(" temp > 80.5 ", {});
    EXPECT_EQ(std::tie(above.counter, above.above, above.limit), std::tuple("temp", true, 80.5));
    const Trigger below = parse_trigger("free<-1e3", {});
    EXPECT_EQ(std::tie(below.counter, below.above, below.limit), std::tuple("free", false, -1000));
    for (const std::string text : {"", "temp", "> 1", "temp >", "temp >= 1", "temp > hot"}) {
        EXPECT_EQ(refusal([&] { parse_trigger(text, {"--trigger"}); }),
                  "--trigger: a trigger must be COUNTER > NUMBER or COUNTER < NUMBER, not '" + text + "'");
    }
}

TEST(Values, CounterChoices) {
    EXPECT_EQ(parse_counter_choice(" Linux_* ", {}).pattern, "Linux_*");
    EXPECT_EQ(parse_counter_choice("a", {}).event_code, std::nullopt);
    EXPECT_EQ(parse_counter_choice("a_cnt0:17", {}).pattern, "a_cnt0");
    EXPECT_EQ(parse_counter_choice("a_cnt0:17", {}).event_code, 17U);
    EXPECT_EQ(parse_counter_choice("a_cnt0:0x17", {}).event_code, 0x17U);
    EXPECT_EQ(parse_counter_choice("a_cnt0:1B", {}).event_code, 0x1bU);
    EXPECT_EQ(parse_counter_choice("a_cnt0:1B/5000", {}).event_code, 0x1bU);
    EXPECT_EQ(parse_counter_choice("a_cnt0:1B/5000", {}).sample_period, 5000U);
    EXPECT_EQ(parse_counter_choice("disk_cciss/c0d0", {}).pattern, "disk_cciss/c0d0");
    EXPECT_THROW(parse_counter_choice("a/0", {}), Error);
    for (const std::string text : {"", ":1", "a:", "a:zz"}) {
        EXPECT_EQ(refusal([&] { parse_counter_choice(text, {"-C"}); }),
                  "-C: a counter must be NAME, a glob or SLOT:EVENT with a decimal or hexadecimal EVENT, not '" + text +
                      "'");
    }
}

TEST(Values, AMessageShowsLittleOfALongValueAndNoControlCodes) {
    EXPECT_EQ(refusal([] { parse_real("\x1b" + repeated("x", 1000), "key", {}); }),
              "key must be a number such as 2.5, not '\\x1b" + repeated("x", 79) + "...'");
}

} // namespace
} // namespace gharial::core
