#include "core/apc/encoder.hpp"
#include "core/base/clock.hpp"
#include "core/capture/intake.hpp"
#include "tests/unit/host/collector.hpp"

#include <gharial/values.hpp>
#include <gmock/gmock.h>

#include <cmath>
#include <random>

namespace gharial::core {
namespace {

using testing::ElementsAre;
constexpr double gap = -1;

class Totals : public testing::Test {
protected:
    /// What reaches the capture from counter 0, which is a total of 8 bits, or counter 1, of 64.
    std::vector<double> pass(const std::vector<gharial_value>& values) {
        Collector sink;
        intake.take({RecordType::values, values_payload(time, values)}, time, sink);
        std::vector<double> numbers;
        numbers.reserve(sink.values.size());
        for (const gharial_value& value : sink.values) {
            numbers.push_back(value.type == GHARIAL_VALUE_MISSING ? gap
                              : value.type == GHARIAL_VALUE_REAL  ? value.as.real
                                                                  : static_cast<double>(value.as.integer));
        }
        return numbers;
    }

    std::uint64_t time = 5;
    Intake intake{0, {{true, 8}, {true, 64}}, 1, time};
};

TEST_F(Totals, WrapAtTheirWidth) {
    EXPECT_THAT(pass({integer_value(0, 250), integer_value(0, 4), integer_value(0, 4)}), ElementsAre(10, 0));
}

TEST_F(Totals, ThatGoDownAtFullWidthAreAGapAndStartAgain) {
    EXPECT_THAT(pass({integer_value(1, 900), integer_value(1, 5), integer_value(1, 8)}), ElementsAre(gap, 3));
    EXPECT_THAT(pass({real_value(1, 1.5), real_value(1, 4), real_value(1, 1)}), ElementsAre(2.5, gap));
}

TEST_F(Totals, LoseNoIncreaseToAGap) {
    EXPECT_THAT(pass({integer_value(1, 10), missing_value(1), real_value(1, NAN), integer_value(1, 40)}),
                ElementsAre(gap, gap, 30));
    EXPECT_EQ(intake.tally().gaps, 2U);
}

TEST_F(Totals, AreKeptApartByInstanceAndTask) {
    const auto round = [](std::int64_t n) {
        return std::vector{integer_value(1, n), integer_value(1, 2 * n, 1), integer_value(1, 3 * n, 5000),
                           of_task(integer_value(1, 4 * n), 7), of_task(integer_value(1, 5 * n), 7, 8)};
    };
    EXPECT_THAT(pass(round(10)), ElementsAre());
    EXPECT_THAT(pass(round(11)), ElementsAre(1, 2, 3, 4, 5));
    time += 3600 * second;
    EXPECT_THAT(pass({of_task(integer_value(1, 50), 7)}), ElementsAre(6));
    time += 3600 * second;
    EXPECT_THAT(pass(round(13)), ElementsAre(2, 4, 6, 2)) << "the idle thread starts again";
}

TEST_F(Totals, StartAgainAfterPowerWasOff) {
    pass({integer_value(0, 200), integer_value(0, 200, 1)});
    Collector sink;
    intake.take({RecordType::powered_off, encode(record::PoweredOff{1, 5, 6})}, time, sink);
    EXPECT_THAT(pass({integer_value(0, 201), integer_value(0, 3, 1), integer_value(0, 5, 1)}), ElementsAre(1, 2));
}

TEST(Intake, AProviderCannotSpeakForTheHost) {
    Intake intake(0, {}, 1, 0);
    Collector sink;
    intake.take({RecordType::provider_state, encode(record::ProviderState{0, 99})}, 0, sink);
    intake.take({RecordType::kernel_symbols, encode(record::KernelSymbols{"0 T fake\n"})}, 0, sink);
    EXPECT_THAT(sink.types, ElementsAre());
    intake.report_losses(0, sink);
    intake.report_losses(0, sink);
    EXPECT_THAT(sink.types, ElementsAre(RecordType::loss));
    EXPECT_EQ(intake.tally().all_lost(), 2U);
}

TEST(Intake, ABadPerfRecordCostsOnlyItself) {
    perf_event_attr attr{.size = sizeof attr, .sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_CALLCHAIN};
    attr.sample_id_all = 1;
    const record::PerfEvent event{0, GHARIAL_ALL, 1, {reinterpret_cast<const char*>(&attr), sizeof attr}};
    Intake intake(0, {}, 1, 0);
    Collector sink;
    intake.take({event.type, encode(event)}, 0, sink);
    intake.take({RecordType::perf_ids, encode(record::PerfIds{0, {77}})}, 0, sink);

    const auto header = [](std::uint64_t type, std::uint64_t words) { return type | (words * 8) << 48; };
    const std::vector<std::vector<std::uint64_t>> parts = {
        {0, 0},                                        // the CPU
        {header(PERF_RECORD_SAMPLE, 4), 77, 1, 0xabc}, // good
        {header(PERF_RECORD_SAMPLE, 4), 77, 2, 0xabc}, // a stack that is longer than its record
        {header(PERF_RECORD_SAMPLE, 4), 78, 1, 0xabc}, // an id that is not bound
        {header(PERF_RECORD_MMAP2, 3), 0, 77},         // too short for its type
        {header(PERF_RECORD_LOST, 4), 77, 500, 77},    // good
    };
    std::vector<std::uint64_t> words;
    for (const auto& part : parts) {
        words.insert(words.end(), part.begin(), part.end());
    }
    intake.take({RecordType::perf_data, std::as_bytes(std::span(words))}, 0, sink);
    EXPECT_EQ(intake.tally().samples, 1U);
    EXPECT_THAT(intake.tally().lost, ElementsAre(0, 500, 0, 3));
    EXPECT_EQ(sink.last_size, (2 + 4 + 4) * 8U);
}

/// Anything that passes here and that the reader cannot read would end the capture for every provider.
class PerfIntake : public testing::Test {
protected:
    bool passes(RecordType type, Bytes payload) {
        Collector sink;
        intake.take({type, payload}, 0, sink);
        return !sink.types.empty();
    }

    bool declares(std::uint32_t event, std::uint64_t fields, std::uint32_t counter = GHARIAL_ALL) {
        perf_event_attr attr{.size = sizeof attr, .sample_type = fields};
        attr.sample_id_all = 1;
        attr.branch_sample_type = 1U << 17; // with the hardware's index
        const record::PerfEvent declaration{event, counter, 0, {reinterpret_cast<const char*>(&attr), sizeof attr}};
        return passes(declaration.type, encode(declaration));
    }

    bool takes(std::uint64_t type_and_misc, std::vector<std::uint64_t> words) {
        words.insert(words.begin(), {0, 0, type_and_misc | (words.size() + 1) * 8 << 48});
        return passes(RecordType::perf_data, std::as_bytes(std::span(words)));
    }

    Intake intake{0, {{}}, 1, 0};
};

TEST_F(PerfIntake, RefusesWhatWouldChangeTheLayoutOfEarlierRecords) {
    constexpr std::uint64_t first = PERF_SAMPLE_IDENTIFIER;
    constexpr std::uint64_t other = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_CALLCHAIN;
    ASSERT_TRUE(declares(0, first, 0));
    EXPECT_TRUE(declares(0, first, 0));
    EXPECT_FALSE(declares(0, other));
    EXPECT_FALSE(passes(RecordType::perf_ids, encode(record::PerfIds{0, {76}}))) << "an id of the refused layout";
    EXPECT_TRUE(declares(0, first, 0));
    EXPECT_FALSE(declares(1, other, 0));
    EXPECT_FALSE(declares(1, PERF_SAMPLE_IP | PERF_SAMPLE_ID));
    ASSERT_TRUE(declares(1, other));
    EXPECT_TRUE(passes(RecordType::perf_ids, encode(record::PerfIds{0, {77}})));
    EXPECT_FALSE(passes(RecordType::perf_ids, encode(record::PerfIds{1, {77}})));
    EXPECT_EQ(intake.tally().all_lost(), 5U);
}

TEST_F(PerfIntake, EventsWithoutIdsMustBeAlike) {
    ASSERT_TRUE(declares(0, PERF_SAMPLE_IP));
    EXPECT_TRUE(declares(1, PERF_SAMPLE_IP));
    EXPECT_FALSE(declares(2, PERF_SAMPLE_TID));
}

TEST_F(PerfIntake, AnOldKernelsEventsMayDifferAfterTheirIds) {
    ASSERT_TRUE(declares(0, PERF_SAMPLE_IP | PERF_SAMPLE_ID));
    EXPECT_TRUE(declares(1, PERF_SAMPLE_IP | PERF_SAMPLE_ID | PERF_SAMPLE_CALLCHAIN));
    EXPECT_FALSE(declares(2, PERF_SAMPLE_ID));
}

TEST_F(PerfIntake, ChecksEveryLengthThatTheReaderFollows) {
    ASSERT_TRUE(declares(0, PERF_SAMPLE_RAW | PERF_SAMPLE_BRANCH_STACK | PERF_SAMPLE_STACK_USER));
    EXPECT_TRUE(takes(PERF_RECORD_SAMPLE, {4, 0, 0, 8, 0xabc, 8}));
    EXPECT_FALSE(takes(PERF_RECORD_SAMPLE, {3, 0, 0, 8, 0xabc, 8})) << "raw data that is not padded";
    EXPECT_FALSE(takes(PERF_RECORD_SAMPLE, {4, 0, 0, 80, 0xabc, 8})) << "a long stack behind the branches";
    constexpr std::uint64_t map_with_build_id = PERF_RECORD_MMAP2 | std::uint64_t{1} << (32 + 14);
    EXPECT_TRUE(takes(map_with_build_id, {0, 0, 0, 0, 20, 0, 0, 0, 0}));
    EXPECT_FALSE(takes(map_with_build_id, {0, 0, 0, 0, 21, 0, 0, 0, 0}));
}

TEST(Intake, WhateverItPassesEncodesAsWholeFrames) {
    const CaptureInfo info{.providers = {{.counters = {0}}}, .counters = {{.key = 4, .decimals = 3}}};
    FrameBuffer frames;
    Encoder encoder(info, 0, frames);
    Intake intake(0, {{true, 16}}, 2, 0);
    std::mt19937 random(1);
    constexpr std::uint64_t rounds = 30000;
    for (std::uint64_t round = 0; round < rounds; ++round) {
        std::vector<std::uint32_t> words(random() % 24);
        for (std::uint32_t& word : words) {
            word = random() % 4 == 0 ? random() >> random() % 32 : random() % 3;
        }
        intake.take({static_cast<RecordType>(random() % 32), std::as_bytes(std::span(words))}, 1000 * second, encoder);
    }
    EXPECT_THAT(intake.tally().all_lost(), testing::AllOf(testing::Gt(rounds / 10), testing::Lt(rounds * 9 / 10)));

    std::size_t offset = 0;
    while (offset < frames.size()) {
        const auto length = load<std::uint32_t>(reinterpret_cast<const std::byte*>(frames.contents().data()) + offset);
        ASSERT_GT(length, 1U);
        offset += sizeof length + length;
    }
    EXPECT_EQ(offset, frames.size());
}

} // namespace
} // namespace gharial::core
