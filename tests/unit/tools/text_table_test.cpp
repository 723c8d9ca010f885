#include "tools/report/text_table.hpp"

#include <gtest/gtest.h>

#include <set>
#include <sstream>

namespace gharial::tools {
namespace {

TEST(TextTable, ShortenedTextsStayApartAndFit) {
    constexpr std::size_t width = 40;
    const std::string filler(60, 'x');
    TextTable table({{"Function", TextTable::Kind::text}, {"Hits", TextTable::Kind::number}});
    for (const char* first : {"read", "write", "\u00e9a", "\u00e8a"}) {
        for (const char* second : {"int", "long"}) {
            table.add({std::string(filler).append(first).append(filler).append(second).append(filler), "1"});
        }
    }
    std::istringstream text(table.render(width));
    std::set<std::string> lines;
    for (std::string line; std::getline(text, line);) {
        EXPECT_LE(line.size(), width + 1) << "one character may have two bytes: " << line;
        lines.insert(line);
    }
    EXPECT_EQ(lines.size(), 9U);

    TextTable pair({{"Function", TextTable::Kind::text}});
    pair.add({filler + "read" + filler});
    pair.add({filler + "write" + filler});
    EXPECT_EQ(pair.render(26), "  Function\n  ...xxxxreadx...xxxxxxxxx\n  ...xxxxwrite...xxxxxxxxx\n");
}

TEST(TextTable, ALongNameTakesItsOwnLine) {
    TextTable table({{"Counter", TextTable::Kind::name}, {"Values", TextTable::Kind::number}});
    table.add({"short", "1"});
    table.add({"a_name_that_is_longer", "2"});
    EXPECT_EQ(table.render(24), "  Counter         Values\n"
                                "  short                1\n"
                                "  a_name_that_is_longer\n"
                                "                       2\n");
}

} // namespace
} // namespace gharial::tools
