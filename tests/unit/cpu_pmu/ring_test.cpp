#include "tests/unit/cpu_pmu/fake_host.hpp"

#include <gharial/perf/ring.hpp>

#include <gmock/gmock.h>

namespace gharial::cpu {
namespace {

class PerfRing : public testing::Test {
protected:
    static constexpr std::size_t size = 256 << 10;

    perf_event_mmap_page& control() { return *reinterpret_cast<perf_event_mmap_page*>(fake.mapping.data()); }

    void put_word(std::uint64_t word) {
        fake.mapping[(perf::page_size() + control().data_head % size) / 8] = word;
        control().data_head += 8;
        written.push_back(word);
    }

    void put_header(std::uint16_t bytes) {
        const perf_event_header header{PERF_RECORD_SAMPLE, 0, bytes};
        std::uint64_t word = 0;
        std::memcpy(&word, &header, sizeof word);
        put_word(word);
    }

    /// Each word of its body is its own position.
    void put_record(std::uint16_t bytes) {
        put_header(bytes);
        for (int word = 1; word < bytes / 8; ++word) {
            put_word(control().data_head);
        }
    }

    bool forward() {
        return ring.forward(0, [this](const perf::Record& record) {
            last_words.push_back(record.field<std::uint64_t>(record.size() - 8));
        });
    }

    std::vector<std::uint64_t> forwarded() const {
        std::vector<std::uint64_t> words;
        for (const auto& unit : fake.units) {
            words.insert(words.end(), unit.begin(), unit.end());
        }
        return words;
    }

    FakeHost fake;
    perf::Ring ring{fake.host(), perf::Event(), size};
    std::vector<std::uint64_t> written;
    std::vector<std::uint64_t> last_words;
};

TEST_F(PerfRing, ReservesNothingWhenEmpty) {
    EXPECT_TRUE(forward());
    EXPECT_TRUE(fake.units.empty());
}

TEST_F(PerfRing, JoinsRecordsThatWrap) {
    std::vector<std::uint64_t> expected;
    while (control().data_head < 3 * size) {
        put_record(5000);
        expected.push_back(written.back());
        ASSERT_TRUE(forward());
    }
    EXPECT_EQ(forwarded(), written);
    EXPECT_EQ(last_words, expected);
    EXPECT_EQ(control().data_tail, control().data_head);
}

TEST_F(PerfRing, FillsUnitsWithWholeRecords) {
    for (int count = 0; count < 140; ++count) {
        put_record(1000);
    }
    put_record(65528);
    ASSERT_TRUE(forward());
    using testing::SizeIs;
    EXPECT_THAT(fake.units,
                testing::ElementsAre(SizeIs(65000 / 8), SizeIs(65000 / 8), SizeIs(10000 / 8), SizeIs(65528 / 8)));
    EXPECT_EQ(forwarded(), written);
}

TEST_F(PerfRing, KeepsWhatTheCaptureCannotTake) {
    put_record(64);
    fake.has_room = false;
    EXPECT_FALSE(forward());
    EXPECT_EQ(ring.unread(), 64);
    EXPECT_TRUE(last_words.empty());

    fake.has_room = true;
    EXPECT_TRUE(forward());
    EXPECT_EQ(forwarded(), written);
}

TEST_F(PerfRing, RecoversFromAMalformedRecord) {
    for (const std::uint16_t bytes : {0, 12, 4096}) {
        put_header(bytes);
        put_word(0);
        EXPECT_THROW(forward(), std::runtime_error) << bytes;
    }
    written.clear();
    put_record(32);
    EXPECT_TRUE(forward());
    EXPECT_EQ(forwarded(), written);
}

TEST_F(PerfRing, FollowsAHeadThatWrapsAt32Bits) {
    control().data_head = control().data_tail = (std::uint64_t{1} << 32) - 16;
    perf::Ring late(fake.host(), perf::Event(), size);
    put_record(64);
    control().data_head &= 0xffffffff;
    EXPECT_TRUE(late.forward(0, [](const perf::Record&) {}));
    EXPECT_EQ(forwarded(), written);
}

} // namespace
} // namespace gharial::cpu
