#include "plugins/ftrace/page.hpp"
#include "tests/unit/properties/chance.hpp"

#include <utility>

namespace gharial::test {
namespace {

struct TraceEvent {
    std::uint64_t time;
    std::string fields; ///< in whole words
};

/// As a 64-bit kernel writes it.
std::string page_of(const std::vector<TraceEvent>& events) {
    std::string data;
    const auto put_word = [&data](std::uint64_t word) { data.append(reinterpret_cast<const char*>(&word), 4); };
    std::uint64_t last = events.front().time;
    for (const TraceEvent& event : events) {
        std::uint64_t delta = event.time - std::exchange(last, event.time);
        if (delta >> 27 != 0) {
            put_word(delta << 5 | 30);
            put_word(std::exchange(delta, 0) >> 27);
        }
        const bool is_long = event.fields.size() > 112;
        put_word(delta << 5 | (is_long ? 0 : event.fields.size() / 4));
        if (is_long) {
            put_word(event.fields.size() + 4);
        }
        data += event.fields;
    }
    const std::uint64_t header[] = {events.front().time, data.size()};
    std::string page = std::string(reinterpret_cast<const char*>(header), sizeof header) + data;
    page.resize(4096);
    return page;
}

TEST(TracePages, ARewriteIsThePageThatTheKeptEventsAloneWouldMake) {
    const auto layout = ftrace::PageLayout::from("field: local_t commit;\toffset:8;\tsize:8;\n"
                                                 "field: char data;\toffset:16;\tsize:4080;\n");
    ASSERT_TRUE(layout);
    for_seeds(200, [&](Chance& chance) {
        const std::int64_t shift = static_cast<std::int64_t>(chance.below(2000)) - 1000;
        std::vector<TraceEvent> all;
        std::vector<TraceEvent> kept;
        for (std::uint64_t time = 5000; all.size() < 20; time += chance.below(1U << chance.below(31))) {
            const bool is_kept = all.size() == 10 || chance.one_in(2);
            std::string fields = (is_kept ? "keep" : "drop") + chance.bytes(150);
            fields.resize(fields.size() / 4 * 4);
            all.push_back({time, fields});
            if (is_kept) {
                kept.push_back({time + shift, fields});
            }
        }
        std::string copy(layout->size(), 'x');
        ASSERT_TRUE(layout->rewrite(page_of(all), copy, shift, [](ftrace::Bytes fields) { return fields[0] == 'k'; }));
        EXPECT_EQ(copy, page_of(kept));
        EXPECT_EQ(layout->count_events(copy), kept.size());
    });
}

} // namespace
} // namespace gharial::test
