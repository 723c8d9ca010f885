#include <gharial/events_xml.hpp>

#include <gmock/gmock.h>

namespace gharial {
namespace {

using ::testing::HasSubstr;

std::string event_titled(std::string_view title) {
    EventsXml xml;
    xml.add_event({{"title", title}});
    return xml.text();
}

TEST(EventsXml, ClosesEachCategoryAndLeavesOutEmptyAttributes) {
    EventsXml xml;
    EXPECT_EQ(xml.text(), "<events>\n</events>\n");
    xml.add_event({{"counter", "a"}, {"units", ""}});
    xml.begin_category("Fans", {{"per_cpu", "no"}});
    xml.add_event({{"counter", "b"}});
    EXPECT_EQ(xml.text(), "<events>\n<category name=\"Other\">\n<event counter=\"a\"/>\n</category>\n"
                          "<category name=\"Fans\" per_cpu=\"no\">\n<event counter=\"b\"/>\n</category>\n</events>\n");
}

TEST(EventsXml, EscapesMarkup) {
    EXPECT_THAT(event_titled("<a & \"b\">"), HasSubstr("title=\"&lt;a &amp; &quot;b&quot;&gt;\""));
}

TEST(EventsXml, KeepsUtf8AndReplacesWhatXmlForbids) {
    EXPECT_THAT(event_titled("°C € 🐊"), HasSubstr("\"°C € 🐊\""));
    EXPECT_THAT(event_titled("a\x01z"), HasSubstr("\"a?z\""));
    EXPECT_THAT(event_titled("cut \xe2\x82"), HasSubstr(R"("cut ??")"));
    EXPECT_THAT(event_titled("overlong \xc0\xaf"), HasSubstr("\"overlong ??\""));
    EXPECT_THAT(event_titled("surrogate \xed\xa0\x80"), HasSubstr("\"surrogate ???\""));
}

} // namespace
} // namespace gharial
