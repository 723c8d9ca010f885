// Whatever passes through a ring arrives whole and in order, or is counted.

#include "core/apc/encoder.hpp"
#include "core/buffer/ring_reader.hpp"
#include "core/buffer/ring_writer.hpp"
#include "core/capture/intake.hpp"
#include "core/flight/history.hpp"
#include "tests/support/memory_capture.hpp"
#include "tests/unit/cpu_pmu/fake_host.hpp"
#include "tests/unit/host/collector.hpp"
#include "tests/unit/properties/chance.hpp"

#include <gharial/perf/ring.hpp>
#include <gharial/values.hpp>

#include <sys/eventfd.h>

#include <numeric>
#include <thread>

namespace gharial::test {
namespace {

using core::record::QueueName;

/// Of a random size, and private or shared.
struct RandomRing {
    explicit RandomRing(Chance& chance, std::size_t least = 256)
        : capacity(least + 8 * chance.below(500)),
          memory(chance.one_in(2) ? core::RingMemory::create(capacity) : core::RingMemory::create_shared(capacity)) {}

    std::size_t capacity;
    std::shared_ptr<core::RingMemory> memory;
    core::UniqueFd wake{::eventfd(0, EFD_NONBLOCK)};
    core::RingWriter writer{memory, capacity, wake.get()};
    core::RingReader reader{memory, capacity};
};

TEST(Rings, BehaveAsAQueueThatCountsWhatItRefuses) {
    for_seeds(50, [](Chance& chance) {
        // Only a large ring starts again when it is empty.
        RandomRing ring(chance, chance.one_in(5) ? 48 << 10 : 256);
        std::vector<std::string> waiting;
        std::uint64_t refused = 0;
        for (int step = 0; step < 300; ++step) {
            const std::string text = chance.bytes(chance.one_in(10) ? ring.capacity : ring.capacity / 8);
            if (ring.writer.write(QueueName{0, text}, core::WhenFull::give_up)) {
                waiting.push_back(text);
            } else {
                ++refused;
            }
            if (chance.one_in(12)) {
                std::vector<std::string> taken;
                ASSERT_TRUE(ring.reader.drain([&](const core::Record& record) {
                    taken.emplace_back(core::decode<QueueName>(record.payload).value().name);
                }));
                ASSERT_EQ(taken, std::exchange(waiting, {}));
                waiting.emplace_back(ring.capacity / 2 - 24, 'x');
                ASSERT_TRUE(ring.writer.write(QueueName{0, waiting[0]}, core::WhenFull::give_up))
                    << "an empty ring takes half of its size, wherever it stands";
            }
        }
        EXPECT_GT(refused, 0U);
        EXPECT_EQ(ring.reader.lost(apc::LossCause::buffer_full), refused);
    });
}

struct JobCounter : tools::Sink {
    void on_span(const tools::SpanRecord& span) override { jobs.emplace_back(span.id, span.name); }
    void on_loss(const tools::LossRecord& loss) override { lost += loss.count; }

    std::vector<std::pair<std::uint64_t, std::string>> jobs;
    std::uint64_t lost = 0;
};

TEST(Rings, BetweenTwoThreadsWhatIsProducedIsStoredOrCountedAsLost) {
    for_seeds(10, [](Chance& chance) {
        constexpr std::uint64_t produced = 2000;
        constexpr std::uint64_t time = 1;
        RandomRing ring(chance, chance.one_in(2) ? 48 << 10 : 256);
        JobCounter accepted;
        std::atomic<bool> is_done = false;
        std::thread producer([&] {
            for (std::uint64_t id = 1; id <= produced; ++id) {
                // One in a while can never fit, so there are losses however the threads are scheduled.
                const std::string name = id % 500 == 0 ? std::string(ring.capacity, 'x') : chance.bytes(50);
                const auto when_full = chance.one_in(50) ? core::WhenFull::wait : core::WhenFull::give_up;
                if (ring.writer.write(core::record::Span{0, time, time, 0, 0, name, 0, 0, id}, when_full)) {
                    accepted.jobs.emplace_back(id, name);
                }
            }
            is_done = true;
        });

        const core::CaptureInfo info{.providers = {{.name = "acme"}}};
        core::FrameBuffer frames;
        core::Encoder encoder(info, time, frames);
        core::Intake intake(0, {}, 1, time);
        for (bool is_last = false; !is_last; std::this_thread::yield()) {
            is_last = is_done;
            EXPECT_TRUE(ring.reader.drain([&](const core::Record& record) { intake.take(record, time, encoder); }));
            intake.set_lost_before_ring(apc::LossCause::buffer_full, ring.reader.lost(apc::LossCause::buffer_full));
            intake.report_losses(time, encoder);
        }
        producer.join();
        encoder.finish(time, {.cause = "done"});

        JobCounter stored;
        EXPECT_FALSE(MemoryCapture(frames.contents()).replay({&stored}).damage);
        EXPECT_EQ(stored.jobs, accepted.jobs);
        EXPECT_EQ(stored.jobs.size() + stored.lost, produced);
    });
}

TEST(Rings, TheKernelsGivesEachWordOnceThoughTheCaptureIsSometimesFull) {
    for_seeds(10, [](Chance& chance) {
        const std::size_t size = perf::page_size() << chance.below(3);
        cpu::FakeHost fake;
        perf::Ring ring(fake.host(), perf::Event(), size);
        auto& head = reinterpret_cast<perf_event_mmap_page*>(fake.mapping.data())->data_head;
        std::vector<std::uint64_t> written;
        const auto forward = [&] { return ring.forward(0, [](const perf::Record& /*record*/) {}); };
        for (int step = 0; step < 200; ++step) {
            const std::uint64_t words = 1 + chance.below(100);
            const bool has_room = ring.unread() + 8 * words <= size;
            for (std::uint64_t word = 0; has_room && word < words; ++word, head += 8) {
                written.push_back(word == 0 ? PERF_RECORD_SAMPLE | 8 * words << 48 : head);
                fake.mapping[(perf::page_size() + head % size) / 8] = written.back();
            }
            fake.has_room = chance.one_in(8);
            forward();
        }
        fake.has_room = true;
        ASSERT_TRUE(forward());
        std::vector<std::uint64_t> forwarded;
        for (const auto& unit : fake.units) {
            forwarded.insert(forwarded.end(), unit.begin(), unit.end());
        }
        EXPECT_EQ(forwarded, written);
    });
}

TEST(Rings, TheFlightRecordersKeepsEveryDescriptionAndTheNewestData) {
    for_seeds(50, [](Chance& chance) {
        core::History history(64 << chance.below(4));
        std::vector<std::uint64_t> queues;
        constexpr std::uint64_t last = 300;
        for (std::uint64_t time = 1; time <= last; ++time) {
            if (chance.one_in(5)) {
                const QueueName name{static_cast<std::uint32_t>(queues.emplace_back(time)), "jobs"};
                history.append({QueueName::type, core::encode(name)}, time);
            }
            history.append({core::RecordType::failed_read, core::encode(time)}, time);
            while (history.data_bytes() > 2048) {
                history.forget_oldest(1 << 20);
            }
        }
        std::vector<std::uint64_t> kept_queues;
        std::vector<std::uint64_t> times;
        const auto take = [&](const core::Record& record) {
            (record.type == QueueName::type ? kept_queues : times)
                .push_back(core::load<std::uint32_t>(record.payload.data()));
        };
        const core::History::Snapshot snapshot = history.snapshot();
        snapshot.context.for_each(take);
        for (const core::History::Chunk& chunk : snapshot.chunks) {
            chunk.records->for_each(take);
        }
        EXPECT_EQ(kept_queues, queues);
        ASSERT_FALSE(times.empty());
        std::vector<std::uint64_t> newest(times.size());
        std::iota(newest.begin(), newest.end(), last + 1 - times.size());
        EXPECT_EQ(times, newest);
        EXPECT_GE(snapshot.forgotten_until + 1, times.front()) << "a dump does not claim time that it has forgotten";
    });
}

TEST(RunningTotals, OfAnyWidthGiveBackTheirIncreases) {
    for_seeds(200, [](Chance& chance) {
        const std::uint32_t bits = 1 + chance.below(63);
        const std::uint64_t range = std::uint64_t{1} << bits;
        std::vector<gharial_value> totals{integer_value(0, static_cast<std::int64_t>(chance.below(range)))};
        std::vector<std::int64_t> increases(20);
        for (std::int64_t& increase : increases) {
            increase = static_cast<std::int64_t>(chance.below(range));
            const std::uint64_t total = static_cast<std::uint64_t>(totals.back().as.integer) + increase;
            totals.push_back(integer_value(0, static_cast<std::int64_t>(total % range)));
        }
        core::Collector sink;
        core::Intake(0, {{true, bits}}, 1, 1)
            .take({core::RecordType::values, core::values_payload(1, totals)}, 1, sink);
        ASSERT_EQ(sink.values.size(), increases.size());
        for (std::size_t index = 0; index < increases.size(); ++index) {
            EXPECT_EQ(sink.values[index].as.integer, increases[index]);
        }
    });
}

} // namespace
} // namespace gharial::test
