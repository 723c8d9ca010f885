#include "core/events/formula.hpp"
#include "scratch.hpp"

namespace gharial::core {
namespace {

std::optional<double> value_of(const std::string& text, const std::vector<double>& values = {}) {
    return Formula(text).evaluate(values);
}

TEST(Formulas, FollowArithmetic) {
    EXPECT_EQ(value_of("1 + 2 * 3"), 7);
    EXPECT_EQ(value_of("(1 + 2) * 3"), 9);
    EXPECT_EQ(value_of("10 - 3 - 2"), 5);
    EXPECT_EQ(value_of("24/4/2"), 3);
    EXPECT_EQ(value_of(" -2 * -(.5 + 1e1) "), 21);
    EXPECT_EQ(value_of("min(1, 2) + MAX (10, 5 * 4)"), 21);
}

TEST(Formulas, NameEachInputOnce) {
    const Formula formula("hits.l1 / (HITS.L1 + { ARM_Mali-clock-0 }) - min");
    EXPECT_THAT(formula.inputs(), testing::ElementsAre("hits.l1", "ARM_Mali-clock-0", "min"));
    EXPECT_EQ(formula.evaluate(std::vector<double>{3, 1, 0.25}), 0.5);
}

TEST(Formulas, HaveNoValueWhereArithmeticHasNone) {
    EXPECT_EQ(value_of("a / b", {1, 0}), std::nullopt);
    EXPECT_EQ(value_of("min(1, a / b)", {1, 0}), std::nullopt);
    EXPECT_EQ(value_of("a * a", {1e200}), std::nullopt);
    EXPECT_EQ(value_of("a + b", {1}), std::nullopt);
}

TEST(Formulas, SayWhatWasExpectedAndWhere) {
    for (const auto& entry : Refusals{
             {"", "a number, a counter or '(' at the end"},
             {"a + * b", "a number, a counter or '(' at character 5"},
             {"a b", "+, -, * or / at character 3"},
             {"2x", "+, -, * or / at character 2"},
             {"(a", "')' at the end"},
             {"{a", "'}' at the end"},
             {"{}", "a counter at character 2"},
             {"min(a)", "',' at character 6"},
             {"1 + log(a)", "the function min or max at character 5"},
             {"1e999", "a number of ordinary size at character 1"},
         }) {
        EXPECT_EQ(refusal([&] { value_of(entry.first); }),
                  "expected " + entry.second + " of the formula '" + entry.first + "'");
    }
}

TEST(Formulas, MayBeLongButNotDeep) {
    EXPECT_EQ(value_of("0" + repeated("+a", 100'000), {1}), 100'000);
    EXPECT_EQ(value_of(repeated("(", 64) + "1" + repeated(")", 64)), 1);
    for (const char* opening : {"(", "-"}) {
        EXPECT_EQ(refusal([&] { value_of(repeated(opening, 100'000)); }),
                  "expected at most 64 levels of nesting at character 66 of the formula '" + repeated(opening, 80) +
                      "...'");
    }
}

} // namespace
} // namespace gharial::core
