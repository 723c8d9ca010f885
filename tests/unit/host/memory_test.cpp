#include "core/apc/encoder.hpp"
#include "core/buffer/ring_reader.hpp"
#include "core/capture/intake.hpp"
#include "core/capture/memory_budget.hpp"
#include "core/provider/emitter.hpp"

#include <gharial/values.hpp>
#include <gtest/gtest.h>

#include <cstdlib>

namespace {

std::size_t& allocations_on_this_thread() {
    thread_local std::size_t count = 0;
    return count;
}

} // namespace

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    ++allocations_on_this_thread();
    return std::malloc(std::max<std::size_t>(size, 1));
}
void* operator new(std::size_t size) {
    void* memory = operator new(size, std::nothrow);
    return memory != nullptr ? memory : throw std::bad_alloc();
}
void operator delete(void* memory) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}

namespace gharial::core {
namespace {

constexpr std::uint64_t mib = 1 << 20;

TEST(FastPath, ValuesSpansAndSamplesReachTheirFramesWithNoAllocation) {
    const auto memory = RingMemory::create(smallest_provider_buffer);
    Emitter emitter(RingWriter(memory, memory->capacity(), -1));
    RingReader reader(memory, memory->capacity());
    Intake intake(0, {{true, 0}, {true, 32}, {true, 0}}, 1, 0);
    const CaptureInfo info{.providers = {{.counters = {0, 1, 2}}}, .counters = {{.key = 4}, {.key = 6}, {.key = 8}}};
    FrameBuffer frames;
    frames.room(mib);
    Encoder encoder(info, 0, frames);

    perf_event_attr attr{.size = sizeof attr, .sample_type = PERF_SAMPLE_IP};
    attr.sample_id_all = 1;
    emitter.description(record::PerfEvent{0, GHARIAL_ALL, 1, {reinterpret_cast<const char*>(&attr), sizeof attr}});

    const auto one_read = [&](std::int64_t count) {
        const gharial_value values[] = {integer_value(0, count), of_task(integer_value(1, count), 7),
                                        real_value(2, 0.5), missing_value(0, 1)};
        emitter.values(1, values);
        emitter.data(record::Span{1, 2, 3, 4, 5, "a name too long for a short string"});
        const perf_event_header sample[8] = {{PERF_RECORD_SAMPLE, 0, sizeof sample}};
        std::memcpy(emitter.reserve_raw(GHARIAL_RAW_PERF, {}, sizeof sample, 0), sample, sizeof sample);
        emitter.commit_raw(sizeof sample);
        reader.drain([&](const Record& record) { intake.take(record, 1, encoder); });
        frames.clear();
    };
    one_read(0);
    const std::size_t before = allocations_on_this_thread();
    for (int count = 1; count <= 5000; ++count) {
        one_read(count);
    }
    EXPECT_EQ(allocations_on_this_thread(), before);
    EXPECT_GT(before, 0U);
    EXPECT_EQ(intake.tally().values, 3U * 5000 + 2);
    EXPECT_EQ(intake.tally().samples, 5001U);
    EXPECT_EQ(intake.tally().all_lost(), 0U);
}

TEST(MemoryBudget, ShrinksEveryBufferToFitButNoneBelowTheLeast) {
    const MemoryBudget wanted{{2 * mib, smallest_provider_buffer}, 64 * mib};
    EXPECT_EQ(fit_memory(wanted, {}).store, 64 * mib);
    EXPECT_EQ(fit_memory(wanted, {.memory_bytes = 100 * mib}).rings, wanted.rings);

    const MemoryBudget fitted = fit_memory(wanted, {.memory_bytes = 8 * mib});
    EXPECT_NEAR(fitted.rings[0] + fitted.rings[1] + fitted.store, 8 * mib - 12, 12);
    EXPECT_GT(fitted.rings[0], smallest_provider_buffer);
    EXPECT_EQ(fitted.rings[0] % 8, 0U);
    EXPECT_EQ(fitted.rings[1], smallest_provider_buffer);
    EXPECT_THROW(fit_memory(wanted, {.memory_bytes = mib / 2}), Error);
}

} // namespace
} // namespace gharial::core
