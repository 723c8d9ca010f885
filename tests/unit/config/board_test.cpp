#include "core/config/board.hpp"
#include "scratch.hpp"

namespace gharial::core {
namespace {

using BoardFile = ScratchTest;

TEST_F(BoardFile, ReadsEveryKeyInAnyLetterCase) {
    const Board board = load_board(write("etc/board.yaml", R"(providers:
  Mali: {Enabled: FALSE}
  acme: {isolation: Process, rate: 2, buffer: 1M, options: {Device: /dev/Acme0}}
  own: {isolation: host}
  named:
memory: 32M
plugin_directories: [plugins, /opt/plugins]
)"),
                                   true);
    EXPECT_FALSE(board.providers.at("mali").enabled);
    const ProviderRules& acme = board.providers.at("acme");
    EXPECT_TRUE(acme.enabled);
    EXPECT_EQ(acme.isolation, Isolation::process);
    EXPECT_EQ(acme.rate, 2);
    EXPECT_EQ(acme.buffer_bytes, 1U << 20);
    EXPECT_EQ(acme.options.at("device").value, "/dev/Acme0");
    EXPECT_EQ(board.providers.at("own").isolation, Isolation::host);
    EXPECT_EQ(board.providers.at("named").isolation, std::nullopt);
    EXPECT_EQ(board.memory_bytes, 32U << 20);
    EXPECT_EQ(board.memory_origin.text(), "etc/board.yaml:6");
    EXPECT_THAT(board.plugin_directories, testing::ElementsAre("etc/plugins", "/opt/plugins"));
}

TEST_F(BoardFile, MergesDropInsKeyByKeyInNameOrder) {
    write("board.yaml", "providers:\n  a: {enabled: no, options: {x: 1, y: 1}}\n  b: {enabled: no}\n"
                        "plugin_directories: /p");
    write("board.d/20-late.yml", "providers: {A: {rate: 20}, b: {enabled: yes}}\nplugin_directories: [/p, q]");
    write("board.d/10-early.yaml", "providers: {a: {rate: 10, options: {y: 2}}}");
    write("board.d/30-old.yaml.dpkg-old", "[");
    write("board.d/.#lock.yaml", "[");
    const Board board = load_board("board.yaml", true);
    const ProviderRules& rules = board.providers.at("a");
    EXPECT_FALSE(rules.enabled);
    EXPECT_EQ(rules.origin.text(), "board.yaml:2");
    EXPECT_EQ(rules.rate, 20);
    EXPECT_EQ(rules.options.at("x").value, "1");
    EXPECT_EQ(rules.options.at("y").value, "2");
    EXPECT_TRUE(board.providers.at("b").enabled);
    EXPECT_EQ(board.providers.at("b").origin.text(), "board.d/20-late.yml:1");
    EXPECT_THAT(board.plugin_directories, testing::ElementsAre("/p", "board.d/q"));
}

TEST_F(BoardFile, MayBeMissingOnlyWhenNobodyNamedIt) {
    EXPECT_TRUE(load_board("none/board.yaml", false).providers.empty());
    EXPECT_EQ(refusal([] { load_board("b", true); }), "b: cannot read the file: No such file or directory");
    write("board.d/vendor.yaml", "memory: 1M");
    EXPECT_EQ(load_board("b", false).memory_bytes, 1U << 20);
    std::filesystem::create_symlink("gone", "b");
    EXPECT_EQ(refusal([] { load_board("b", false); }), "b: cannot read the file: No such file or directory");
}

TEST_F(BoardFile, MayBeAllComments) {
    EXPECT_TRUE(load_board(write("b", "# providers:\n"), true).providers.empty());
    EXPECT_TRUE(load_board(write("b", "providers:\n#  mali: {enabled: no}\n"), true).providers.empty());
}

TEST_F(BoardFile, RefusesMistakes) {
    for (const auto& [text, message] : Refusals{
             {"", "b: the file is empty"},
             {"provider: {}", "b:1: unknown key 'provider'; the nearest known key is 'providers'"},
             {"providers:\n  a:\n    enable: no",
              "b:3: unknown key 'enable' in providers.a; the nearest known key is 'enabled'"},
             {"providers: {a: off}", "b:1: providers.a must be keys with values (KEY: VALUE), not 'off'"},
             {"providers:\n  a: {}\n  A: {}", "b:3: the key 'A' is already on line 2; keep one"},
             {"providers: {a: {isolation: thread}}",
              "b:1: providers.a.isolation must be host or process, not 'thread'"},
             {"providers: {a: {rate: 0}}",
              "b:1: providers.a.rate must be reads a second, from 0.001 to 100000, not '0'"},
             {"providers: {a: {buffer: 4K}}", "b:1: providers.a.buffer must be at least 256K, not '4K'"},
             {"providers: {a: {buffer: 2G}}", "b:1: providers.a.buffer must be at most 1G, not '2G'"},
             {"providers: {a: {options: {x: {y: 1}}}}",
              "b:1: providers.a.options.x must be a value or a list, not keys with values"},
             {"memory: 0", "b:1: memory must be at least 256K, not '0'"},
         }) {
        write("b", text);
        EXPECT_EQ(refusal([] { load_board("b", false); }), message);
    }
}

TEST_F(BoardFile, NamesTheDropInThatIsWrong) {
    write("board.d/x.yaml", "\nmemroy: 1M");
    EXPECT_EQ(refusal([] { load_board("b", false); }),
              "board.d/x.yaml:2: unknown key 'memroy'; the nearest known key is 'memory'");
}

} // namespace
} // namespace gharial::core
