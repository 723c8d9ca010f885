#include "tools/report/distribution.hpp"
#include "tools/report/time_set.hpp"

#include <gtest/gtest.h>

namespace gharial::tools {
namespace {

TEST(Distribution, IsExactUpToItsLimitAndCloseAfterIt) {
    constexpr std::int64_t step = 12'345;
    constexpr auto limit = static_cast<std::int64_t>(Distribution::most_exact);
    Distribution times;
    for (std::int64_t rank = limit; rank > 0; --rank) {
        times.add(rank * step);
    }
    EXPECT_EQ(times.percentiles().p50, limit / 2 * step);
    EXPECT_EQ(times.percentiles().p99, limit / 100 * 99 * step);

    for (std::int64_t rank = limit + 1; rank <= 3 * limit; ++rank) {
        times.add(rank * step);
    }
    const Percentiles found = times.percentiles();
    for (const auto& [value, percent] : {std::pair{found.p50, 50}, {found.p90, 90}, {found.p95, 95}, {found.p99, 99}}) {
        const std::int64_t exact = 3 * limit / 100 * percent * step;
        EXPECT_LE(value, exact);
        EXPECT_GT(value, exact - exact / 1000);
    }
}

TEST(Distribution, NeverGivesLessThanItsLeastValue) {
    Distribution times;
    for (std::size_t count = 0; count <= Distribution::most_exact; ++count) {
        times.add(16'666'667);
    }
    EXPECT_EQ(times.percentiles().p50, 16'666'667);
}

TEST(TimeSet, JoinsWhatOverlapsAndCutsStretchesToItself) {
    const TimeSet times({{50, 60}, {10, 20}, {12, 15}, {20, 30}, {40, 40}, {45, 42}});
    EXPECT_EQ(times.stretches().size(), 2U);
    EXPECT_TRUE(times.contains(10));
    EXPECT_FALSE(times.contains(30));
    EXPECT_FALSE(times.contains(40));

    std::vector<std::pair<Time, std::int64_t>> parts;
    times.for_each_part(25, 55, [&](Time start, std::int64_t duration) { parts.emplace_back(start, duration); });
    EXPECT_EQ(parts, (decltype(parts){{25, 5}, {50, 5}}));
    EXPECT_EQ(times.length_within(55, 25), 0U);
    EXPECT_EQ(times.within(15, 51).length_within(0, 100), 16U);
}

} // namespace
} // namespace gharial::tools
