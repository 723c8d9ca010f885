#include "core/buffer/ring_reader.hpp"
#include "core/buffer/ring_writer.hpp"

#include <gtest/gtest.h>

#include <sys/eventfd.h>

#include <algorithm>
#include <random>
#include <thread>

namespace gharial::core {
namespace {

class Ring : public testing::TestWithParam<bool> {
protected:
    static constexpr std::size_t capacity = 4096 + 8; // not a power of two

    std::size_t drain_count() {
        std::size_t count = 0;
        EXPECT_TRUE(reader.drain([&](const Record&) { ++count; }));
        return count;
    }

    std::shared_ptr<RingMemory> memory =
        GetParam() ? RingMemory::create_shared(capacity) : RingMemory::create(capacity);
    UniqueFd wake{::eventfd(0, EFD_NONBLOCK)};
    RingWriter writer{GetParam() ? RingMemory::attach(UniqueFd(::dup(memory->fd()))) : memory, capacity, wake.get()};
    RingReader reader{memory, capacity};
};

TEST_P(Ring, RecordsOfAnySizeArriveWholeAndInOrderFromAnotherThread) {
    constexpr std::uint32_t count = 3000;
    const auto text_of_record = [](std::uint32_t number) { return std::string(number * 37 % 900, 'a' + number % 26); };
    std::thread producer([&] {
        for (std::uint32_t number = 0; number < count; ++number) {
            writer.write(record::QueueName{number, text_of_record(number)}, WhenFull::wait);
        }
    });
    for (std::uint32_t expected = 0; expected < count; std::this_thread::yield()) {
        EXPECT_TRUE(reader.drain([&](const Record& record) {
            const auto name = decode<record::QueueName>(record.payload).value();
            EXPECT_EQ(name.queue, expected);
            EXPECT_EQ(name.name, text_of_record(expected++));
        }));
    }
    producer.join();
    EXPECT_EQ(reader.lost(apc::LossCause::buffer_full), 0U);
}

TEST_P(Ring, WhatDoesNotFitIsCounted) {
    for (int round = 1; round <= 3; ++round) {
        const std::uint64_t dropped_before = reader.lost(apc::LossCause::buffer_full);
        for (int i = 0; i < 1000; ++i) {
            writer.write(record::FailedRead{}, WhenFull::give_up);
        }
        const std::size_t kept = drain_count();
        EXPECT_EQ(kept, capacity / 16);
        EXPECT_EQ(kept + reader.lost(apc::LossCause::buffer_full) - dropped_before, 1000U);
    }
}

TEST_P(Ring, TheReaderIsWokenOnceAndOnlyWhenItIsFilling) {
    eventfd_t wakes = 0;
    for (std::size_t i = 0; i < capacity / 4 / 16; ++i) {
        writer.write(record::FailedRead{}, WhenFull::give_up);
    }
    EXPECT_NE(::eventfd_read(wake.get(), &wakes), 0);
    for (int i = 0; i < 1000; ++i) {
        writer.write(record::FailedRead{}, WhenFull::give_up);
    }
    EXPECT_EQ(::eventfd_read(wake.get(), &wakes), 0);
    EXPECT_EQ(wakes, 1U);
}

TEST_P(Ring, AWaitEndsWhenTheReaderClosesOrTheRecordCanNeverFit) {
    EXPECT_EQ(writer.reserve(capacity, WhenFull::wait), nullptr);
    while (writer.write(record::FailedRead{}, WhenFull::give_up)) {
    }
    std::thread closer([&] { reader.close(); });
    EXPECT_FALSE(writer.write(record::FailedRead{}, WhenFull::wait));
    closer.join();
}

TEST_P(Ring, ScribblesNeverLeadOutsideIt) {
    std::mt19937 random(1);
    int refused = 0;
    for (int round = 0; round < 500; ++round) {
        for (std::size_t offset = 0; offset < capacity; offset += 4) {
            const std::uint32_t word = random() >> random() % 32;
            std::memcpy(memory->data() + offset, &word, sizeof word);
        }
        memory->header().written = random() % (2 * capacity);
        std::size_t total = 0;
        refused +=
            RingReader(memory, capacity).drain([&](const Record& record) { total += record.payload.size(); }) ? 0 : 1;
        EXPECT_LE(total, capacity);
    }
    EXPECT_GT(refused, 400);
}

TEST(LargeRing, TouchesLittleWhileItsReaderKeepsUpAndHoldsAllWhenItStalls) {
    constexpr std::size_t capacity = 1 << 20;
    const auto memory = RingMemory::create(capacity);
    const UniqueFd wake(::eventfd(0, EFD_NONBLOCK));
    RingWriter writer(memory, capacity, wake.get());
    RingReader reader(memory, capacity);
    std::uint64_t sent = 0;
    std::uint64_t taken = 0;
    const auto send = [&] { return writer.write(record::FailedRead{sent}, WhenFull::give_up) && ++sent != 0; };
    const auto take = [&](const Record& record) { EXPECT_EQ(load<std::uint64_t>(record.payload.data()), taken++); };

    while (sent < 3 * capacity / 16) {
        for (int i = 0; i < 999; ++i) {
            ASSERT_TRUE(send());
        }
        ASSERT_TRUE(reader.drain(take));
    }
    const std::span<const std::byte> rest(memory->data() + capacity / 8, memory->data() + capacity);
    EXPECT_TRUE(std::all_of(rest.begin(), rest.end(), [](std::byte one) { return one == std::byte{0}; }));

    while (send()) {
    }
    EXPECT_EQ(sent - taken, capacity / 16);
    EXPECT_TRUE(reader.drain(take));
    EXPECT_EQ(taken, sent);
}

INSTANTIATE_TEST_SUITE_P(PrivateAndShared, Ring, testing::Bool());

} // namespace
} // namespace gharial::core
