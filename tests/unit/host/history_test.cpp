#include "core/flight/history.hpp"

#include <gmock/gmock.h>

namespace gharial::core {
namespace {

using testing::ElementsAre;

class FlightHistory : public testing::Test {
protected:
    template <typename Fields>
    void add(const Fields& fields) {
        history.append({Fields::type, encode(fields)}, ++time);
    }

    void forget_all(std::size_t room = 1 << 20) {
        while (history.oldest_arrival()) {
            history.forget_oldest(room - std::min(room, history.context_bytes()));
        }
    }

    std::vector<std::uint32_t> queues_in_context() {
        std::vector<std::uint32_t> queues;
        history.snapshot().context.for_each(
            [&](const Record& record) { queues.push_back(decode<record::QueueName>(record.payload)->queue); });
        return queues;
    }

    History history{256};
    std::uint64_t time = 0;
};

TEST_F(FlightHistory, KeepsDescriptionsWhenItForgetsData) {
    add(record::QueueName{1});
    add(record::FailedRead{});
    add(record::QueueName{2});
    forget_all();
    EXPECT_THAT(queues_in_context(), ElementsAre(1, 2));
    EXPECT_EQ(history.data_bytes(), 0U);
    EXPECT_EQ(history.snapshot().forgotten_until, 3U);
}

TEST_F(FlightHistory, OnlyAWholeRestatementReplacesThem) {
    add(record::QueueName{1});
    add(record::RestateBegin{});
    add(record::QueueName{2});
    forget_all();
    EXPECT_THAT(queues_in_context(), ElementsAre(1));
    EXPECT_TRUE(history.snapshot().starts_within_restatement);
    add(record::RestateEnd{0});
    forget_all();
    EXPECT_THAT(queues_in_context(), ElementsAre(1));

    add(record::RestateBegin{});
    add(record::QueueName{3});
    add(record::RestateEnd{1});
    add(record::QueueName{4});
    forget_all();
    EXPECT_THAT(queues_in_context(), ElementsAre(3, 4));
}

TEST_F(FlightHistory, AsksOnceForARestatementAndBoundsWhatItKeeps) {
    EXPECT_FALSE(history.wants_restatement());
    for (std::uint32_t queue = 0; queue < 1000; ++queue) {
        add(record::QueueName{queue});
    }
    forget_all(1600);
    EXPECT_EQ(history.context_bytes(), 1600U);
    EXPECT_TRUE(history.snapshot().lacks_descriptions);
    EXPECT_TRUE(history.wants_restatement());
    EXPECT_FALSE(history.wants_restatement());

    add(record::RestateBegin{});
    add(record::QueueName{7});
    add(record::RestateEnd{1});
    forget_all(1600);
    EXPECT_THAT(queues_in_context(), ElementsAre(7));
    EXPECT_FALSE(history.snapshot().lacks_descriptions);
}

TEST_F(FlightHistory, ASnapshotNeverChanges) {
    add(record::FailedRead{});
    const History::Snapshot snapshot = history.snapshot();
    add(record::FailedRead{});
    forget_all();
    ASSERT_EQ(snapshot.chunks.size(), 1U);
    EXPECT_EQ(snapshot.chunks[0].records->size(), 16U);
}

} // namespace
} // namespace gharial::core
