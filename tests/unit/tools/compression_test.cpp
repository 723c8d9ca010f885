// What a compressed capture stores must read back as what was recorded.

#include "core/apc/condenser.hpp"
#include "core/apc/perf_packer.hpp"
#include "core/base/format.hpp"
#include "tests/support/memory_capture.hpp"
#include "tools/capture/cursor.hpp"
#include "tools/capture/frame_reader.hpp"
#include "tools/symbols/kernel_symbols.hpp"

#include <gtest/gtest.h>
#include <linux/perf_event.h>

#include <numeric>
#include <random>
#include <utility>

namespace gharial::tools {
namespace {

using Words = std::vector<std::uint64_t>;
using StoredFrames = std::vector<std::string>;

constexpr std::uint64_t kernel_base = 0xffffffff81000000;

Words perf_record(std::uint32_t type, Words body) {
    body.insert(body.begin(), type | (body.size() + 1) << 51U);
    return body;
}

Words sample_of(std::uint64_t time, const Words& stack) {
    Words body{7, stack.front(), 0x12300000123, time, stack.size() + 1, PERF_CONTEXT_KERNEL};
    body.insert(body.end(), stack.begin(), stack.end());
    return perf_record(PERF_RECORD_SAMPLE, body);
}

std::string perf_frame_of(std::int32_t cpu, const std::vector<Words>& records) {
    core::FrameBuffer out;
    out.begin_frame(apc::Frame::perf_data);
    out.p32(cpu);
    const std::size_t length = out.begin_length();
    for (const Words& record : records) {
        for (const std::uint64_t word : record) {
            out.p64(static_cast<std::int64_t>(word));
        }
    }
    out.end_length(length);
    out.end_frame();
    return std::string(out.contents());
}

std::string attrs_frame_of(apc::AttrsMessage message, std::string_view text) {
    core::FrameBuffer out;
    out.begin_frame(apc::Frame::perf_attrs);
    out.p32(0);
    out.p32(static_cast<std::int32_t>(message));
    out.cstr(text);
    out.end_frame();
    return std::string(out.contents());
}

std::string condensed(const StoredFrames& frames, std::size_t flush_every = 1) {
    core::Condenser condenser;
    std::string stored;
    for (std::size_t index = 0; index < frames.size(); ++index) {
        condenser.condense(frames[index], index % flush_every == 0 || index + 1 == frames.size(),
                           [&](std::string_view bytes) { stored += bytes; });
    }
    return stored;
}

/// Without their lengths.
StoredFrames read_back(std::string_view stored) {
    test::MemorySource source(stored);
    FrameReader reader(source);
    StoredFrames frames;
    while (const auto frame = reader.next()) {
        frames.emplace_back(frame->bytes);
    }
    return frames;
}

void load_symbols(const StoredFrames& frames, KernelSymbols& symbols, std::size_t* bytes = nullptr) {
    for (const std::string& frame : frames) {
        Cursor body(frame);
        if (static_cast<apc::Frame>(body.p32()) == apc::Frame::perf_attrs && body.p32() == 0 &&
            static_cast<apc::AttrsMessage>(body.p32()) == apc::AttrsMessage::kallsyms) {
            symbols.on_kernel_symbols(body.cstr());
            if (bytes != nullptr) {
                *bytes += frame.size();
            }
        }
    }
}

Words any_record(std::mt19937_64& random, Words& stack, std::uint64_t& time) {
    const auto any_word = [&] { return random() % 2 == 0 ? random() >> random() % 64 : kernel_base + random() % 300; };
    time += random() % 8 == 0 ? random() >> random() % 64 : 100'000 + random() % 999;
    if (random() % 3 != 0) {
        stack.erase(stack.begin(), stack.begin() + static_cast<std::ptrdiff_t>(random() % (stack.size() + 1)));
        for (std::size_t calls = 1 + random() % 6; calls > 0; --calls) {
            stack.insert(stack.begin(), any_word());
        }
        return sample_of(time, stack);
    }
    Words body(random() % 500 == 0 ? core::fold::most_record_words - 1 : random() % 12);
    std::generate(body.begin(), body.end(), any_word);
    Words record = perf_record(random() % 16, body);
    record[0] |= (random() & 0xffff) << 32U;
    return record;
}

StoredFrames any_perf_frames(unsigned seed, std::size_t count) {
    std::mt19937_64 random(seed);
    StoredFrames frames;
    Words stack;
    for (std::uint64_t time = random(); frames.size() < count;) {
        std::vector<Words> records(random() % 30);
        std::generate(records.begin(), records.end(), [&] { return any_record(random, stack, time); });
        frames.push_back(
            perf_frame_of(static_cast<std::int32_t>(random() % 9 == 0 ? random() : random() % 3), records));
    }
    return frames;
}

TEST(Folding, GivesBackAnyRecordsExactly) {
    for (unsigned seed = 0; seed < 20; ++seed) {
        StoredFrames frames = any_perf_frames(seed, 60);
        const std::string stored = condensed(frames);
        ASSERT_EQ(stored[4], static_cast<char>(apc::Frame::folded_perf_data));
        for (std::string& frame : frames) {
            frame.erase(0, 4);
        }
        ASSERT_TRUE(read_back(stored) == frames) << "seed " << seed;
    }
}

TEST(Folding, AndPackingOfTheKernelsOwnBytesGiveWhatPackingEachWordDoes) {
    std::mt19937_64 random(5);
    core::PerfPacker packer;
    core::FrameBuffer packed;
    core::FrameBuffer unpacked;
    std::string expected;
    Words stack;
    std::uint64_t time = 0;
    for (int frame = 0; frame < 300; ++frame) {
        std::vector<Words> records(random() % 30);
        std::generate(records.begin(), records.end(), [&] { return any_record(random, stack, time); });
        if (frame % 10 == 0) {
            records.push_back({PERF_RECORD_SAMPLE | (random() % 2) << 60U, 7}); // its size is wrong
        }
        std::string bytes;
        for (const Words& record : records) {
            bytes.append(reinterpret_cast<const char*>(record.data()), record.size() * 8);
        }
        expected += perf_frame_of(frame % 3, records);
        packer.write_frame(frame % 3, bytes, packed);
        unpacked.begin_frame(apc::Frame::unpacked_perf_data);
        unpacked.p32(frame % 3);
        unpacked.bytes(bytes);
        unpacked.end_frame();
    }
    EXPECT_TRUE(packed.contents() == expected);
    EXPECT_TRUE(read_back(condensed({std::string(unpacked.contents())})) == read_back(expected));
}

TEST(Folding, StoresARepeatedStackInAFewBytes) {
    std::vector<Words> samples;
    for (std::uint64_t index = 0; index < 1000; ++index) {
        samples.push_back(sample_of(5'000'000'000 + index * 100'000 + index % 7, Words(20, 0x55550000a000)));
    }
    EXPECT_LT(condensed({perf_frame_of(0, samples)}).size(), 5 * samples.size());
}

TEST(Folding, KeepsWhatIsNotWholeRecordsAsItCame) {
    Words short_of_a_word = sample_of(1, {2, 3});
    short_of_a_word.pop_back();
    const std::string unfinished("\x09\0\0\0\x0c", 5);
    for (const std::string& frame : {perf_frame_of(0, {short_of_a_word}), perf_frame_of(0, {{9}}), unfinished}) {
        EXPECT_EQ(condensed({frame}), frame);
    }
}

TEST(Folding, ADamagedFrameIsRefusedOrReadWithinItsBounds) {
    const std::string stored = condensed(any_perf_frames(1, 3));
    std::size_t refused = 0;
    for (std::size_t place = 0; place < stored.size(); ++place) {
        std::string damaged = stored;
        damaged[place] = static_cast<char>(damaged[place] ^ (1U << place % 8));
        try {
            read_back(damaged);
        } catch (const Malformed&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 0U);
}

/// A sorted kernel with aliases and data, then modules in no order, in pieces.
StoredFrames symbol_frames(std::mt19937_64& random, std::uint64_t base) {
    StoredFrames frames;
    std::string lines = core::formatted("00001000 D per_cpu\n{:x} T _stext\n", base);
    std::uint64_t address = base;
    for (unsigned number = 0; number < 6000; ++number) {
        const std::string name = core::formatted("{}_{}", std::string(random() % 50 == 0 ? 300 : 10, 'f'), number);
        if (number < 5000) {
            address += random() % 5 * 64;
            lines += core::formatted("{:x} {} {}\n", address, "tTWd"[random() % 4], name);
        } else {
            const std::uint64_t module = random() % 4;
            lines += core::formatted("{:x} t {}\t[module{}]\n", base + (module + 6) * 0x20000 + random() % 0x2000 * 8,
                                     name, module);
        }
        if (number % 250 == 249) {
            frames.push_back(attrs_frame_of(apc::AttrsMessage::kallsyms, std::exchange(lines, {})));
        }
    }
    return frames;
}

struct SymbolCase {
    SymbolCase(unsigned seed, std::uint64_t base, std::size_t samples)
        : random(seed), frames(symbol_frames(random, base)) {
        load_symbols(read_back(std::accumulate(frames.begin(), frames.end(), std::string())), all, &all_bytes);
        for (std::size_t index = 0; index < samples; ++index) {
            addresses.push_back(base + random() % (0x140000 / 8) * 8);
        }
    }

    std::string sample_frame(std::size_t index) const {
        return perf_frame_of(0, {sample_of(index, {addresses[index]})});
    }

    /// Returns the share of the symbols' bytes that was stored.
    double expect_the_same_names(std::size_t flush_every) {
        KernelSymbols stored;
        std::size_t bytes = 0;
        load_symbols(read_back(condensed(frames, flush_every)), stored, &bytes);
        for (const std::uint64_t sampled : addresses) {
            for (const std::uint64_t address : {sampled, sampled - 1}) {
                EXPECT_EQ(stored.find(address).name, all.find(address).name) << std::hex << address;
                EXPECT_EQ(stored.find(address).module, all.find(address).module);
            }
        }
        EXPECT_EQ(stored.address_of("_stext"), all.address_of("_stext"));
        return static_cast<double>(bytes) / static_cast<double>(all_bytes);
    }

    std::mt19937_64 random;
    StoredFrames frames;
    KernelSymbols all;
    std::size_t all_bytes = 0;
    Words addresses;
};

TEST(UsedSymbols, NameEachAddressAsAllOfThemDoInAnyOrder) {
    for (unsigned seed = 0; seed < 12; ++seed) {
        SymbolCase made(seed, seed % 2 == 0 ? kernel_base : 0xc0008000, 80);
        for (std::size_t index = 0; index < made.addresses.size(); ++index) {
            const auto place = static_cast<std::ptrdiff_t>(made.random() % (made.frames.size() + 1));
            made.frames.insert(made.frames.begin() + place, made.sample_frame(index));
        }
        EXPECT_LT(made.expect_the_same_names(1 + seed * 3), 0.15) << "seed " << seed;
    }
}

TEST(UsedSymbols, PrecedeTheSamplesThatUseThem) {
    SymbolCase made(4, kernel_base, 60);
    for (std::size_t index = 0; index < made.addresses.size(); ++index) {
        made.frames.push_back(made.sample_frame(index));
    }
    StoredFrames before_cut;
    std::size_t samples = 0;
    for (const std::string& frame : read_back(condensed(made.frames, 1000))) {
        before_cut.push_back(frame);
        if (static_cast<apc::Frame>(Cursor(frame).p32()) == apc::Frame::perf_data) {
            KernelSymbols stored;
            load_symbols(before_cut, stored);
            const std::uint64_t address = made.addresses.at(samples++);
            EXPECT_EQ(stored.find(address).name, made.all.find(address).name);
        }
    }
    EXPECT_EQ(samples, made.addresses.size());
}

TEST(UsedSymbols, AreAllKeptAfterMoreAddressesThanAreRemembered) {
    SymbolCase made(1, kernel_base, 45'000);
    StoredFrames samples;
    for (std::size_t index = 0; index < made.addresses.size(); ++index) {
        samples.push_back(made.sample_frame(index));
    }
    made.frames.insert(made.frames.begin(), samples.begin(), samples.end());
    EXPECT_EQ(made.expect_the_same_names(100'000), 1);
}

TEST(UsedSymbols, AreAllKeptWhereAddressesCannotBeFound) {
    for (const bool comes_first : {true, false}) {
        SymbolCase made(2, kernel_base, 500);
        made.frames.insert(comes_first ? made.frames.begin() : made.frames.end(),
                           attrs_frame_of(apc::AttrsMessage::format, "name: kmalloc"));
        made.expect_the_same_names(4);
    }
    EXPECT_EQ(SymbolCase(3, 0x100000, 500).expect_the_same_names(4), 1) << "a kernel at a low address";
}

} // namespace
} // namespace gharial::tools
