// What the agent encodes, the reader decodes.

#include "core/apc/encoder.hpp"
#include "core/base/format.hpp"
#include "tests/support/memory_capture.hpp"
#include "tests/unit/host/collector.hpp"
#include "tests/unit/properties/chance.hpp"
#include "tools/capture/cursor.hpp"

#include <gharial/values.hpp>

namespace gharial::test {
namespace {

using core::formatted;
using Lines = std::vector<std::string>;

TEST(Primitives, ComeBackAsTheyWereWritten) {
    for_seeds(200, [](Chance& chance) {
        std::vector<std::pair<std::int64_t, std::string>> fields(chance.below(40));
        core::FrameBuffer buffer;
        for (auto& [number, text] : fields) {
            buffer.p64(number = chance.number());
            buffer.str(text = chance.bytes(200, 1));
            buffer.cstr(text);
        }
        tools::Cursor cursor(buffer.contents());
        for (const auto& [number, text] : fields) {
            EXPECT_EQ(cursor.p64(), number);
            EXPECT_EQ(cursor.str(), text);
            EXPECT_EQ(cursor.cstr(), text);
        }
        EXPECT_TRUE(cursor.empty());
    });
}

TEST(Primitives, SkippingNumbersEndsWhereReadingThemDoes) {
    for_seeds(200, [](Chance& chance) {
        core::FrameBuffer buffer;
        std::vector<std::size_t> ends{0};
        while (ends.size() < 50) {
            buffer.p64(chance.number());
            ends.push_back(buffer.size());
        }
        const std::size_t count = chance.below(ends.size());
        tools::Cursor cursor(buffer.contents());
        cursor.skip_packed(count);
        EXPECT_EQ(buffer.size() - cursor.left(), ends[count]);
    });
}

/// A random capture, and a line for each thing in it.
class RandomCapture {
public:
    RandomCapture(Chance& chance, int records) : chance_(chance) {
        perf_event_attr attr{.size = sizeof attr,
                             .sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TIME | PERF_SAMPLE_CALLCHAIN};
        attr.sample_id_all = 1;
        encoder_.take_fields(
            0, core::record::PerfEvent{0, GHARIAL_ALL, 1, {reinterpret_cast<const char*>(&attr), sizeof attr}});
        encoder_.take_fields(0, core::record::PerfIds{0, {event_id}});
        while (records-- > 0) {
            time_ += chance.below(1'000'000);
            constexpr std::array makers{&RandomCapture::add_values, &RandomCapture::add_span,
                                        &RandomCapture::add_sample, &RandomCapture::add_loss};
            (this->*makers[chance.below(makers.size())])();
        }
        encoder_.finish(start + time_, {.cause = "done"});
    }

    std::string_view bytes() const { return frames_.contents(); }
    const Lines& lines() const { return lines_; }

private:
    static constexpr std::uint64_t start = 5'000'000'000;
    static constexpr std::uint64_t event_id = 77;

    void add_values() {
        const std::uint64_t kind = chance_.below(3);
        std::vector<gharial_value> values(1 + chance_.below(5));
        for (gharial_value& value : values) {
            const std::int64_t number = chance_.number();
            const double real = static_cast<double>(number) / 7;
            const std::uint32_t instance = chance_.below(3);
            const auto task = static_cast<std::int32_t>(chance_.below(3));
            value = of_task(kind == 0   ? integer_value(0, number, instance)
                            : kind == 1 ? real_value(1, real, instance)
                                        : missing_value(0, instance),
                            task);
            const std::string text = kind == 0 ? std::to_string(number) : kind == 1 ? formatted("{}", real) : "gap";
            lines_.push_back(formatted("value {} {} {} {} {}", time_, kind == 1 ? 6 : 4, instance, task, text));
        }
        encoder_.take(0, {core::RecordType::values, core::values_payload(start + time_, values)});
    }

    void add_span() {
        const std::string name = chance_.bytes(40);
        const std::uint64_t length = chance_.below(1'000'000'000);
        const auto id = static_cast<std::uint64_t>(chance_.one_in(2) ? 0 : chance_.number());
        encoder_.take_fields(0, core::record::Span{1, start + time_, start + time_ + length, 7, 8, name, 0, 0, id});
        lines_.push_back(formatted("span {} {} {} {}", time_, length, id, name));
    }

    void add_sample() {
        const std::uint64_t cpu = chance_.below(300);
        const std::uint64_t depth = chance_.below(20);
        std::vector<std::uint64_t> words{cpu,           0,    PERF_RECORD_SAMPLE | (4 + depth) * 8 << 48, event_id,
                                         start + time_, depth};
        lines_.push_back(formatted("sample {} {}", time_, cpu));
        for (std::uint64_t frame = 0; frame < depth; ++frame) {
            lines_.back() += formatted(" {}", words.emplace_back(chance_.number()));
        }
        encoder_.take(0, {core::RecordType::perf_data, std::as_bytes(std::span(words))});
    }

    void add_loss() {
        const auto count = static_cast<std::uint64_t>(chance_.number()) >> 1;
        const auto cause = static_cast<apc::LossCause>(chance_.below(apc::loss_cause_count));
        encoder_.take_fields(0, core::record::Loss{start + time_, cause, count});
        lines_.push_back(formatted("loss {} {} {}", time_, apc::name_of(cause), count));
    }

    Chance& chance_;
    core::CaptureInfo info_{.providers = {{.name = "acme", .counters = {0, 1}}},
                            .counters = {{.key = 4}, {.key = 6, .decimals = 3}}};
    core::FrameBuffer frames_;
    core::Encoder encoder_{info_, start, frames_};
    std::uint64_t time_ = 0;
    Lines lines_;
};

/// The same lines, from the reader.
struct Transcript : tools::Sink {
    void add(const tools::ValuePlace& place, const std::string& text) {
        lines.push_back(formatted("value {} {} {} {} {}", place.time, place.key, place.instance, place.task, text));
    }
    void on_value(const tools::ValuePlace& place, const tools::Number& value) override {
        add(place, std::visit([](auto number) { return formatted("{}", number); }, value));
    }
    void on_gap(const tools::ValuePlace& place) override { add(place, "gap"); }
    void on_span(const tools::SpanRecord& span) override {
        lines.push_back(formatted("span {} {} {} {}", span.time, span.duration, span.id, span.name));
    }
    void on_sample(const tools::Sample& sample) override {
        lines.push_back(formatted("sample {} {}", sample.time, sample.cpu));
        for (const std::uint64_t address : sample.callchain) {
            lines.back() += formatted(" {}", address);
        }
    }
    void on_loss(const tools::LossRecord& loss) override {
        lines.push_back(formatted("loss {} {} {}", loss.time, apc::name_of(loss.cause), loss.count));
    }

    Lines lines;
};

TEST(Captures, GiveBackEveryRecordHoweverTheyAreRead) {
    for_seeds(50, [](Chance& chance) {
        const RandomCapture capture(chance, 100);
        Transcript read;
        EXPECT_FALSE(MemoryCapture(capture.bytes(), [&] { return chance.piece_size(); }).replay({&read}).damage);
        EXPECT_EQ(read.lines, capture.lines());
    });
}

TEST(Captures, CutAtAnyByteGiveTheirStartAndSayThatTheyAreCut) {
    for_seeds(2, [](Chance& chance) {
        const RandomCapture capture(chance, 12);
        std::size_t most = 0;
        for (std::size_t size = 0; size < capture.bytes().size(); ++size) {
            Transcript read;
            ASSERT_TRUE(MemoryCapture(capture.bytes().substr(0, size)).replay({&read}).damage) << size;
            ASSERT_GE(read.lines.size(), most) << size;
            most = read.lines.size();
            ASSERT_LE(most, capture.lines().size()) << size;
            ASSERT_EQ(read.lines, Lines(capture.lines().begin(), capture.lines().begin() + most)) << size;
        }
        EXPECT_EQ(most, capture.lines().size());
    });
}

} // namespace
} // namespace gharial::test
