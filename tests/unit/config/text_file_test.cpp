#include "core/base/unique_fd.hpp"
#include "core/config/board.hpp"
#include "core/events/catalog.hpp"
#include "core/input/text_file.hpp"
#include "scratch.hpp"

#include <array>

namespace gharial::core {
namespace {

using TextFile = ScratchTest;
using namespace std::string_literals;

std::string read_refusal(const std::string& path) {
    return refusal([&] { read_text_file(path); });
}

std::string utf16(std::u16string_view text, bool big_endian) {
    std::string bytes;
    for (const char16_t unit : text) {
        bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
        bytes += static_cast<char>(big_endian ? unit : unit >> 8);
    }
    return bytes;
}

/// ASCII text as editors save it.
std::vector<std::string> saved_forms(const std::string& text) {
    std::string crlf;
    std::string cr;
    for (const char letter : text) {
        crlf += letter == '\n' ? "\r\n" : std::string(1, letter);
        cr += letter == '\n' ? '\r' : letter;
    }
    const std::u16string wide(crlf.begin(), crlf.end());
    return {text,
            crlf,
            cr,
            "\xef\xbb\xbf" + crlf,
            utf16(wide, false),
            utf16(wide, true),
            utf16(u"\ufeff" + wide, false),
            utf16(u"\ufeff" + wide, true)};
}

TEST_F(TextFile, SaysWhyItCannotBeRead) {
    EXPECT_EQ(read_refusal("absent"), "absent: cannot read the file: No such file or directory");
    EXPECT_EQ(read_refusal("."), ".: this is a directory; name a file");
    EXPECT_EQ(read_refusal(""), "a file's name is empty");
    EXPECT_EQ(read_refusal("a\x1b"), "a\\x1b: cannot read the file: No such file or directory");
    EXPECT_EQ(read_refusal("/dev/zero"), "/dev/zero: the file is larger than the limit of 16 MiB");
}

TEST_F(TextFile, NamesMissingPermission) {
    if (geteuid() == 0) {
        GTEST_SKIP() << "root reads any file";
    }
    std::filesystem::permissions(write("f", "a"), std::filesystem::perms::none);
    EXPECT_EQ(read_refusal("f"), "f: cannot read the file: Permission denied");
}

TEST_F(TextFile, RefusesWhatIsNotText) {
    for (const auto& [content, message] : Refusals{
             {"", "f: the file is empty"},
             {"\xef\xbb\xbf \r\n", "f: the file is empty"},
             {"\xff\xfe", "f: the file is empty"},
             {"\177ELF\2\1", "f:1: the file is not text: it holds the control code \\x02"},
             {"a\r\nb\r\n\0"s, "f:3: the file is not text: it holds the control code \\x00"},
             {"a\nb \xb0 C", "f:2: the byte \\xb0 is not UTF-8; save the file as UTF-8"},
             {"a\n\xe2\x82", "f:2: the byte \\xe2 is not UTF-8; save the file as UTF-8"},
             {utf16(u"a\nb", false) + "c", "f:2: the file is neither text nor whole UTF-16; save it as UTF-8"},
             {utf16(u"a\n\xd800 b", true), "f:2: the file is neither text nor whole UTF-16; save it as UTF-8"},
             {utf16(u"a\n\xd800", true), "f:2: the file is neither text nor whole UTF-16; save it as UTF-8"},
         }) {
        EXPECT_EQ(read_refusal(write("f", content)), message);
    }
}

TEST_F(TextFile, TakesExactlyTheLimit) {
    EXPECT_EQ(read_text_file(write("f", std::string(largest_user_file, 'a'))).size(), largest_user_file);
    EXPECT_EQ(read_refusal(write("f", std::string(largest_user_file + 1, 'a'))),
              "f: the file is larger than the limit of 16 MiB");
}

TEST_F(TextFile, KeepsCharactersBeyondAscii) {
    EXPECT_EQ(read_text_file(write("f", "a °C 温 🐊")), "a °C 温 🐊");
    EXPECT_EQ(read_text_file(write("f", utf16(u"a °C 温 🐊", false))), "a °C 温 🐊");
    EXPECT_EQ(read_text_file(write("f", utf16(u"\ufeff温", true))), "温");
    const std::string declaration = "<?xml version='1.0' encoding='ISO-8859-1'?>";
    EXPECT_EQ(read_text_file(write("f", declaration + "\xb0")), declaration + "°");
}

TEST_F(TextFile, ReadsAPipeAndLeavesItsPathsAlone) {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    const UniqueFd reader(ends[0]);
    const std::string text = "events_files: more.xml\n";
    ASSERT_EQ(::write(UniqueFd(ends[1]).get(), text.data(), text.size()), static_cast<ssize_t>(text.size()));
    Session session;
    apply_session_file("/dev/fd/" + std::to_string(reader.get()), session);
    EXPECT_THAT(session.events_files, testing::ElementsAre("more.xml"));
}

TEST_F(TextFile, EverySavedFormOfASessionGivesTheSameValuesAndLines) {
    for (const char* text : {"# note\n\ncounters: [a]\n", "<?xml version='1.0' encoding='UTF-16'?>\n<configurations>\n"
                                                          "<configuration counter='a'/>\n</configurations>"}) {
        for (const std::string& form : saved_forms(text)) {
            Session session;
            apply_session_file(write("f", form), session);
            const CounterChoice choice = session.counters.value_or(std::vector<CounterChoice>{}).at(0);
            EXPECT_EQ(choice.pattern, "a");
            EXPECT_EQ(choice.origin.text(), "f:3");
        }
    }
}

TEST_F(TextFile, EverySavedFormOfABoardOrEventsGivesTheSameValuesAndLines) {
    for (const std::string& form : saved_forms("providers:\n  mali:\n    enabled: no\n")) {
        const ProviderRules rules = load_board(write("f", form), true).providers.at("mali");
        EXPECT_FALSE(rules.enabled);
        EXPECT_EQ(rules.origin.text(), "f:3");
    }
    for (const std::string& form : saved_forms("<events>\n<category>\n<event counter='a'/></category></events>")) {
        Catalog catalog;
        catalog.add_user_document({"f", read_text_file(write("f", form))});
        EXPECT_EQ(catalog.counters().at(0).origin.text(), "f:3");
    }
}

} // namespace
} // namespace gharial::core
