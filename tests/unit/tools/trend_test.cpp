#include "tools/report/trend.hpp"

#include <gtest/gtest.h>

namespace gharial::tools {
namespace {

constexpr Time one_second = 1'000'000'000;

TEST(Trend, ChartsARampOfAnyLength) {
    for (const Time step : {one_second / 1000, one_second, 3600 * one_second}) {
        Trend trend;
        for (int index = 0; index < 800; ++index) {
            trend.add(index * step, static_cast<double>(index));
        }
        EXPECT_EQ(bar_chart(trend.parts(800 * step, 8)), "▁▂▃▄▅▆▇█");
    }
}

TEST(Trend, HoldsALevelBetweenValuesButNotThroughAGap) {
    Trend trend;
    trend.add(one_second * 3 / 2, 1);
    trend.add(one_second * 7 / 2, std::nullopt);
    trend.add(one_second * 11 / 2, 9);
    EXPECT_EQ(bar_chart(trend.parts(7 * one_second, 7)), "·▁▁··█·");
}

TEST(Trend, ASteadyOrEmptyCounterHasNoChart) {
    Trend trend;
    EXPECT_EQ(bar_chart(trend.parts(one_second, 8)), "");
    for (Time time = -5; time < one_second; time += 777'777) {
        trend.add(time, 0.1);
    }
    EXPECT_EQ(bar_chart(trend.parts(one_second, 8)), "");
}

} // namespace
} // namespace gharial::tools
