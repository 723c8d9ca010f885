#include "core/base/clock.hpp"
#include "core/provider/clocks.hpp"

#include <gtest/gtest.h>

namespace gharial::core {
namespace {

TEST(ProviderClock, OnePairGivesTheNominalRateBothWays) {
    ProviderClock clock(1000, true);
    clock.add_pair(5000, 100 * second);
    EXPECT_EQ(clock.to_host(5500), 100 * second + 500 * millisecond);
    EXPECT_EQ(clock.to_host(4000), 99 * second);
}

TEST(ProviderClock, FollowsDriftBetweenPairsAndBeyondThem) {
    ProviderClock clock(1000, true);
    clock.add_pair(0, 10 * second);
    clock.add_pair(1100, 11 * second);
    clock.add_pair(2000, 12 * second);
    EXPECT_EQ(clock.to_host(550), 10 * second + 500 * millisecond);
    EXPECT_EQ(clock.to_host(1550), 11 * second + 500 * millisecond);
    EXPECT_EQ(clock.to_host(3000), 13 * second);
}

TEST(ProviderClock, PairsThatComeOftenStillShowDrift) {
    ProviderClock clock(second, true);
    for (std::uint64_t time = 0; time <= second; time += millisecond) {
        clock.add_pair(2 * time, time);
    }
    EXPECT_EQ(clock.to_host(4 * second), 2 * second);
}

TEST(ProviderClock, ADeviceThatWasResetStartsAgain) {
    ProviderClock clock(1000, true);
    clock.add_pair(9000, 10 * second);
    clock.add_pair(5, 11 * second);
    EXPECT_EQ(clock.to_host(1005), 12 * second);
}

TEST(ProviderClock, ASystemClockThatStepsIsNotTakenForDrift) {
    ProviderClock clock(second, false);
    clock.add_pair(50 * second, 10 * second);
    clock.add_pair(151 * second, 11 * second);
    EXPECT_EQ(clock.to_host(152 * second), 12 * second);
    EXPECT_EQ(clock.to_host(1), 0U) << "nothing is before the host's clock began";
}

TEST(ProviderClock, WrapsInEitherDirection) {
    ProviderClock clock(1000, true, 16);
    clock.add_pair(500, 10 * second);
    EXPECT_EQ(clock.to_host(65536 - 500), 9 * second);
    clock.add_pair(30500, 40 * second);
    clock.add_pair(60500, 70 * second);
    EXPECT_EQ(clock.to_host(70500 - 65536), 80 * second);
}

TEST(Clocks, EachDeviceHasItsOwnAndOneWithNoPairGivesNoTime) {
    Clocks clocks;
    EXPECT_EQ(clocks.to_host(123), 123U);
    clocks.declare_device(0, 1000, 64);
    clocks.declare_device(1, 10, 64);
    EXPECT_EQ(clocks.sync_device(0, 0, 5 * second).value().clock, 0);
    clocks.use_device(1);
    EXPECT_EQ(clocks.to_host(10), 0U);
    clocks.sync_device(1, 0, 7 * second);
    EXPECT_EQ(clocks.to_host(10), 8 * second);
    clocks.use_device(0);
    EXPECT_EQ(clocks.to_host(0), 5 * second);
    EXPECT_FALSE(clocks.use_system(4000));
    EXPECT_TRUE(clocks.use_system(CLOCK_MONOTONIC_RAW));
    EXPECT_EQ(clocks.to_host(123), 123U);
}

} // namespace
} // namespace gharial::core
