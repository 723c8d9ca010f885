#include "plugins/cpu_pmu/grouping.hpp"
#include "plugins/cpu_pmu/scaling.hpp"
#include "plugins/cpu_pmu/thread_ledger.hpp"
#include "plugins/cpu_pmu/tracepoints.hpp"

#include <gmock/gmock.h>

namespace gharial::cpu {
namespace {

std::string scaled(const perf::Reading& increase, const Stay* stay = nullptr) {
    const gharial_value value = scaled_value(0, 0, increase, stay);
    return value.type == GHARIAL_VALUE_MISSING ? "gap"
                                               : (value.flags != 0 ? "~" : "") + std::to_string(value.as.integer);
}

TEST(Scaling, FollowsTheShareOfTheTime) {
    EXPECT_EQ(scaled({50, 9000, 9000}), "50");
    EXPECT_EQ(scaled({50, 9000, 3000}), "~150");
    EXPECT_EQ(scaled({0, 9000, 0}), "gap");
    EXPECT_EQ(scaled({0, 0, 0}), "0");
}

TEST(Scaling, LeavesOutATasksTimeOnOtherCpus) {
    const Stay third{{0, 9000, 3000}, {0, 9000, 3000}};
    EXPECT_EQ(scaled({50, 9000, 3000}, &third), "50");
    EXPECT_EQ(scaled({50, 9000, 1500}, &third), "~100");
    EXPECT_EQ(scaled({0, 9000, 0}, &third), "gap");
    const Stay none{{0, 9000, 0}, {0, 9000, 0}};
    EXPECT_EQ(scaled({0, 9000, 0}, &none), "0");
}

TEST(Scaling, IsNotFooledByASlowReaderOrByTimersThatDisagree) {
    const Stay blurred{{0, 7000, 2000}, {0, 11000, 4000}};
    EXPECT_EQ(scaled({50, 9000, 2500}, &blurred), "50");
    const Stay exact{{0, 9000, 3000}, {0, 9000, 3000}};
    EXPECT_EQ(scaled({50, 8100, 2700}, &exact), "50");
    EXPECT_EQ(scaled({50, 9900, 3300}, &exact), "50");
}

TEST(Groups, GrowOnlyWhileTheyFit) {
    Grouping grouping(5, [](const Group& group) { return group.size() <= 3; });
    EXPECT_TRUE(grouping.join({3, 0}));
    EXPECT_TRUE(grouping.join({0, 1}));
    EXPECT_FALSE(grouping.join({1, 4}));
    EXPECT_TRUE(grouping.join({2, 4}));
    EXPECT_THAT(grouping.groups(), testing::ElementsAre(Group{0, 1, 3}, Group{2, 4}));
}

TEST(Groups, GoToTheMetricsWithTheMostInputsFirst) {
    Grouping grouping(6, [](const Group& group) { return group.size() <= 4; });
    grouping.join_metrics({{1, 0, 0, 0, 0}, {1, 2}, {0, 3, 4, 5}}, {0});
    EXPECT_THAT(grouping.groups(), testing::UnorderedElementsAre(Group{0, 3, 4, 5}, Group{1, 2}));
}

TEST(Groups, KeepAMetricsOtherInputsTogetherWhenItsCyclesAreTaken) {
    Grouping grouping(5, [](const Group& group) { return group.size() <= 3; });
    grouping.join_metrics({{0, 1, 2}, {0, 3, 4}}, {0});
    EXPECT_THAT(grouping.groups(), testing::UnorderedElementsAre(Group{0, 1, 2}, Group{3, 4}));
}

TEST(Groups, ComeFromFormulas) {
    EXPECT_THAT(names_in("100*max(A5_L1D,A5_L1D_MISS)/A5_X", "A5_"),
                testing::ElementsAre("A5_L1D", "A5_L1D_MISS", "A5_X"));
}

TEST(TracepointFormat, GivesOffsetsWhateverTheHeader) {
    const Tracepoint old{1, "\tfield:int common_padding;\toffset:8;\tsize:4;\tsigned:1;\n\n"
                            "\tfield:u32 old_state;\toffset:20;\tsize:4;\tsigned:0;\n"
                            "\tfield:u32 state;\toffset:12;\tsize:4;\tsigned:0;\n"
                            "\tfield:u64 cpu_id;\toffset:16;\tsize:8;\tsigned:0;\n"};
    EXPECT_EQ(old.offset_of("state"), 12);
    EXPECT_EQ(old.offset_of("cpu_id"), std::nullopt);
}

class Ledger : public testing::Test {
protected:
    Ledger() {
        for (const int cpu : {0, 1}) {
            ledger.open_cpu(cpu, {GHARIAL_ALL, 7});
        }
    }

    static std::uint64_t pair(int low, int high) {
        return static_cast<std::uint32_t>(low) | static_cast<std::uint64_t>(high) << 32;
    }

    void put(int cpu, std::uint32_t type, std::vector<std::uint64_t> words) {
        words.insert(words.begin(), type | static_cast<std::uint64_t>(8 + words.size() * 8) << 48);
        ledger.observe(cpu, perf::Record(reinterpret_cast<const std::byte*>(words.data()), 0xfff, 0));
    }
    void leave(int cpu, int pid, int tid, std::uint64_t total) {
        put(cpu, PERF_RECORD_SAMPLE, {pair(pid, tid), 2, 0, total});
    }
    void fork(int cpu, int parent, int child, std::uint64_t time) {
        put(cpu, PERF_RECORD_FORK, {pair(child, parent), pair(child, parent), time});
    }

    /// Such as "11=5 gap ".
    std::string settled() {
        std::vector<gharial_value> values;
        ledger.settle(values);
        std::string text;
        for (const gharial_value& value : values) {
            text += value.type == GHARIAL_VALUE_MISSING
                        ? "gap "
                        : std::to_string(value.tid) + "=" + std::to_string(value.as.integer) + " ";
        }
        return text;
    }

    ThreadLedger ledger;
};

TEST_F(Ledger, GivesADeadThreadItsLastSlice) {
    leave(0, 10, 11, 5);
    leave(0, 10, 12, 25);
    put(0, PERF_RECORD_EXIT, {pair(10, 1), pair(11, 1), 0});
    leave(0, -1, -1, 28);
    leave(0, 0, 0, 30);
    EXPECT_EQ(settled(), "0=2 11=8 12=20 ");
}

TEST_F(Ledger, WaitsForAForkInAnotherRing) {
    ledger.confine_to({10});
    leave(0, 30, 30, 5);
    leave(0, 99, 99, 6);
    EXPECT_EQ(settled(), "");
    fork(0, 20, 30, 200);
    fork(1, 10, 20, 100);
    EXPECT_EQ(settled(), "30=5 ");
    fork(1, 99, 30, 300);
    leave(0, 30, 30, 9);
    EXPECT_EQ(settled(), "");
}

TEST_F(Ledger, BlamesNobodyForWhatALossHides) {
    put(0, PERF_RECORD_LOST, {0, 4});
    leave(0, 10, 10, 500);
    leave(0, 10, 10, 503);
    EXPECT_EQ(settled(), "10=3 gap ");
}

} // namespace
} // namespace gharial::cpu
