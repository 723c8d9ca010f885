// What no PMU at hand does: the seam answers in the kernel's place.

#ifdef GHARIAL_HAS_UNCORE

#include "plugins/uncore/recording.hpp"

#include <gmock/gmock.h>

#include <cstring>
#include <deque>

namespace gharial::uncore {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class UncoreSeam : public ::testing::Test {
protected:
    /// The kernel's next answer is this value, time enabled and time running. Gives the value that is recorded.
    std::string after(std::vector<std::uint64_t> words) {
        answer = std::move(words);
        recording.read();
        return emitted.back();
    }

    gharial_counter& add(std::uint64_t config, std::uint64_t config3 = 0) {
        gharial_counter& counter = counters.emplace_back(gharial_counter{.name = "l3_misses"});
        recording.add(counters.size() - 1, counter, unit, {30, {config, 0, 0, config3}});
        return counter;
    }

    static UncoreSeam& of(const gharial_host* table) { return *static_cast<UncoreSeam*>(table->host_data); }

    static std::int64_t read(const gharial_host* table, int, void* buffer, std::uint64_t, std::int64_t) {
        const auto& words = of(table).answer;
        std::copy(words.begin(), words.end(), static_cast<std::uint64_t*>(buffer));
        return words.empty() ? -EIO : static_cast<std::int64_t>(words.size() * 8);
    }

    static int open_event(const gharial_host* table, void* attr, int, int, int, std::uint32_t) {
        const auto* bytes = static_cast<const char*>(attr);
        of(table).attrs.emplace_back(bytes, static_cast<const perf_event_attr*>(attr)->size);
        return 1000;
    }

    static void emit(const gharial_host* table, std::uint64_t, const gharial_value* values, std::uint32_t count) {
        for (const gharial_value& value : std::span(values, count)) {
            const std::string mark = value.flags == GHARIAL_VALUE_ESTIMATED ? "~" : "";
            of(table).emitted.push_back(value.type == GHARIAL_VALUE_MISSING ? "gap"
                                                                            : mark + std::to_string(value.as.integer));
        }
    }

    std::vector<std::uint64_t> answer;
    std::vector<std::string> attrs;
    std::vector<std::string> emitted;
    std::vector<std::string> warnings;
    gharial_host_system seam{.size = sizeof seam,
                             .close = [](const gharial_host*, int) { return 0; },
                             .read = read,
                             .ioctl = [](const gharial_host*, int, std::uint32_t, std::uintptr_t) { return 0; },
                             .perf_event_open = open_event};
    gharial_host services{.host_data = this,
                          .get_extension = [](const gharial_host* table, const char* id) -> const void* {
                              return std::string_view(id) == GHARIAL_EXT_SYSTEM ? &of(table).seam : nullptr;
                          },
                          .log = [](const gharial_host* table, std::uint32_t,
                                    const char* text) { of(table).warnings.emplace_back(text); },
                          .emit = emit};
    Host host{&services};
    Unit unit{.pmu = {{.name = "l3", .cpumask = std::vector{0}}}, .counters = 2};
    std::deque<gharial_counter> counters;
    Recording recording{host};
};

TEST_F(UncoreSeam, EachIntervalIsScaledByItsOwnShare) {
    add(1);
    EXPECT_EQ(after({100, 300, 300}), "100");
    EXPECT_EQ(after({150, 600, 400}), "~150");
    EXPECT_EQ(after({150, 900, 400}), "gap");
    EXPECT_EQ(after({157, 1000, 500}), "7");
    EXPECT_EQ(after({157, 1100, 600}), "0");
}

TEST_F(UncoreSeam, AFailedReadIsAGapAndLosesNoCounts) {
    add(1);
    EXPECT_EQ(after({}), "gap");
    EXPECT_EQ(after({40, 10, 10}), "40");
}

TEST_F(UncoreSeam, AnEventThatNeverRanSaysSo) {
    add(1);
    recording.stop();
    EXPECT_EQ(after({0, 500, 0}), "gap");
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("l3_misses has no values: it never got a counter of l3")));
}

TEST_F(UncoreSeam, MoreEventsThanCountersAreMultiplexed) {
    unit.cycles = NamedEvent{.encoding = pmu::Encoding{30, {0xff}}};
    const gharial_counter& cycles = add(0xff);
    const gharial_counter& first = add(1);
    add(2);
    add(2);
    recording.grant();
    EXPECT_EQ(attrs.size(), 3U);
    EXPECT_EQ(first.grant, GHARIAL_GRANT_TAKEN);
    add(3);
    recording.grant();
    EXPECT_EQ(first.grant, GHARIAL_GRANT_MULTIPLEXED);
    EXPECT_EQ(cycles.grant, GHARIAL_GRANT_TAKEN);
}

TEST_F(UncoreSeam, ADefaultGivesWayToNamedEvents) {
    const auto add_default = [this](std::uint64_t config) {
        counters.push_back({.flags = GHARIAL_COUNTER_BY_DEFAULT, .name = "l3_hits"});
        recording.add(counters.size() - 1, counters.back(), unit, {30, {config}});
    };
    const gharial_counter& named = add(1);
    add_default(2);
    EXPECT_THROW(add_default(3), pmu::Error);
    EXPECT_NO_THROW(add_default(1));
    recording.grant();
    EXPECT_EQ(attrs.size(), 2U);
    EXPECT_EQ(named.grant, GHARIAL_GRANT_TAKEN);
}

TEST_F(UncoreSeam, Config3ReachesTheKernel) {
    add(1, 0x0707'0707'0707'0707);
    EXPECT_EQ(attrs.at(0).substr(128), std::string(8, '\7'));
}

} // namespace
} // namespace gharial::uncore

#endif
