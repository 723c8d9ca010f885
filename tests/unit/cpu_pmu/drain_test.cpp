#include "plugins/cpu_pmu/drain.hpp"
#include "tests/unit/cpu_pmu/fake_host.hpp"

#include <gharial/perf/aux_ring.hpp>

#include <gmock/gmock.h>

#include <numeric>

namespace gharial::cpu {
namespace {

class RingDrain : public testing::Test {
protected:
    static constexpr std::size_t size = 64 << 10;

    RingDrain() { rings.try_emplace(0, fake.host(), perf::Event(), size); }

    void put(std::uint32_t type, const std::vector<std::uint64_t>& body) {
        auto& head = reinterpret_cast<perf_event_mmap_page*>(fake.mapping.data())->data_head;
        const perf_event_header header{type, 0, static_cast<std::uint16_t>(8 + body.size() * 8)};
        std::uint64_t* place = &fake.mapping[(perf::page_size() + head) / 8];
        std::memcpy(place, &header, sizeof header);
        std::copy(body.begin(), body.end(), place + 1);
        head += header.size;
    }

    FakeHost fake;
    Rings rings;
    PerfClock clock{fake.host(), Kernel()};
    Drain drain{fake.host(), rings, clock};
};

TEST_F(RingDrain, SaysOnceThatTheKernelThrottled) {
    fake.write_file("/proc/sys/kernel/perf_event_max_sample_rate", "750\n");
    put(PERF_RECORD_SAMPLE, {1});
    drain.forward();
    EXPECT_THAT(fake.warnings, testing::IsEmpty());
    for (int turn = 0; turn < 2; ++turn) {
        put(PERF_RECORD_THROTTLE, {0, 0, 0});
        drain.forward();
    }
    EXPECT_THAT(fake.warnings, testing::ElementsAre(testing::ContainsRegex("throttled.*max_sample_rate is 750")));
}

TEST_F(RingDrain, NoticesThatAnAuxBufferFilled) {
    put(PERF_RECORD_AUX, {0, 64, 0});
    drain.forward();
    EXPECT_FALSE(drain.take_aux_overflow());
    put(PERF_RECORD_AUX, {64, 64, PERF_AUX_FLAG_TRUNCATED});
    drain.forward();
    EXPECT_TRUE(drain.take_aux_overflow());
    EXPECT_FALSE(drain.take_aux_overflow());
}

TEST_F(RingDrain, AuxDataWrapsAndWaitsForRoom) {
    perf::AuxRing aux(rings.at(0).ring, perf::Event(), 32);
    auto& control = *reinterpret_cast<perf_event_mmap_page*>(fake.mapping.data());
    std::iota(fake.aux_mapping.begin(), fake.aux_mapping.end(), 1);
    control.aux_head = 24;
    EXPECT_TRUE(aux.forward(0));
    control.aux_head = 48;
    fake.has_room = false;
    EXPECT_FALSE(aux.forward(0));
    EXPECT_EQ(control.aux_tail, 24);
    fake.has_room = true;
    EXPECT_TRUE(aux.forward(0));
    EXPECT_EQ(control.aux_tail, 48);
    using testing::ElementsAre;
    EXPECT_THAT(fake.units, ElementsAre(ElementsAre(1, 2, 3), ElementsAre(4), ElementsAre(1, 2)));
}

TEST_F(RingDrain, CountsOnlyTheLossesThatHaveNoRecord) {
    put(PERF_RECORD_LOST, {1, 30});
    drain.forward();
    put(PERF_RECORD_LOST, {1, 5});
    drain.finish(42);
    EXPECT_EQ(fake.lost, 7);
}

TEST_F(RingDrain, CountsWhatAFullCaptureLeavesBehind) {
    put(PERF_RECORD_SAMPLE, {1});
    put(PERF_RECORD_LOST, {1, 30});
    put(PERF_RECORD_SAMPLE, {1});
    fake.has_room = false;
    drain.finish(30);
    EXPECT_EQ(fake.lost, 32);
}

TEST_F(RingDrain, DoesNotBlameARingThatHadRoom) {
    put(PERF_RECORD_SAMPLE, {1});
    drain.finish(9);
    EXPECT_EQ(fake.lost, 9);
    EXPECT_THAT(fake.warnings, testing::ElementsAre(testing::HasSubstr("had room")));
}

TEST_F(RingDrain, BlamesARingThatWasFullEarlier) {
    put(PERF_RECORD_SAMPLE, std::vector<std::uint64_t>(size / 8 - 10));
    drain.forward();
    drain.finish(9);
    EXPECT_THAT(fake.warnings, testing::ElementsAre(testing::HasSubstr("ring_kib=256")));
}

TEST_F(RingDrain, SaysThatAnOldKernelHidesTheLastLosses) {
    put(PERF_RECORD_SAMPLE, std::vector<std::uint64_t>(size / 8 - 10));
    drain.finish(std::nullopt);
    EXPECT_THAT(fake.warnings, testing::ElementsAre(testing::HasSubstr("before 6.0")));
}

} // namespace
} // namespace gharial::cpu
