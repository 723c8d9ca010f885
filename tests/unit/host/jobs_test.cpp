#include "core/base/clock.hpp"
#include "core/capture/intake.hpp"

#include <gharial/abi/ext/spans.h>
#include <gmock/gmock.h>

namespace gharial::core {
namespace {

class Jobs : public testing::Test, public RecordSink {
protected:
    using Job = std::tuple<std::uint32_t, std::uint64_t, std::uint64_t, std::uint32_t>; ///< queue, id, end, flags
    static constexpr std::uint32_t running = GHARIAL_SPAN_UNFINISHED;

    void take(std::int32_t /*source*/, const Record& record) override {
        const auto span = decode<record::Span>(record.payload).value();
        written.emplace_back(span.queue, span.id, span.end, span.flags);
    }
    void give(const record::Span& span) { intake.take({RecordType::span, encode(span)}, 100, *this); }

    Intake intake{0, {}, 1, 0};
    std::vector<Job> written;
};

TEST_F(Jobs, AreEachWrittenOnceWhetherOrNotTheyEnd) {
    give({.queue = 1, .begin = 10, .end = 10, .flags = running, .id = 7});
    give({.queue = 2, .begin = 10, .end = 10, .flags = running, .id = 7});
    give({.queue = 2, .begin = 10, .end = 15, .flags = running, .id = 7});
    give({.queue = 3, .begin = 10, .end = 12, .flags = running});
    give({.queue = 1, .begin = 10, .end = 20, .id = 7});
    intake.end_run(50, *this);
    intake.end_run(60, *this);
    EXPECT_THAT(written, testing::ElementsAre(Job{3, 0, 12, running}, Job{1, 7, 20, 0}, Job{2, 7, 50, running}));
}

TEST_F(Jobs, ThatNeverEndCannotFillMemory) {
    for (std::uint64_t id = 1; id <= 5000; ++id) {
        give({.begin = 10, .end = 10, .flags = running, .id = id});
    }
    intake.end_run(50, *this);
    EXPECT_EQ(written.size(), 4096U);
    EXPECT_EQ(intake.tally().all_lost(), 5000U - 4096);
}

TEST_F(Jobs, ThatMakeNoSenseAreCounted) {
    give({.queue = GHARIAL_ALL, .begin = 10, .end = 20});
    give({.begin = 20, .end = 10});
    give({.begin = 0, .end = 10});
    give({.begin = 10, .end = 20, .flags = GHARIAL_SPAN_HAS_SUBMITTED, .submitted = 11});
    give({.begin = 10, .end = 20, .flags = GHARIAL_SPAN_HAS_INSTANCE, .instance = GHARIAL_ALL});
    EXPECT_THAT(written, testing::IsEmpty());
    EXPECT_THAT(intake.tally().lost, testing::ElementsAre(0, 0, 0, 5));
}

} // namespace
} // namespace gharial::core
