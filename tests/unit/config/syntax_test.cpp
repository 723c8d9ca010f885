#include "core/base/format.hpp"
#include "core/input/xml.hpp"
#include "core/input/yaml.hpp"
#include "scratch.hpp"

namespace gharial::core {
namespace {

void expect_yaml_refusals(const Refusals& cases) {
    for (const auto& entry : cases) {
        EXPECT_EQ(refusal([&] { parse_yaml(entry.first, "f"); }), entry.second) << entry.first.substr(0, 80);
    }
}

void expect_xml_refusals(const Refusals& cases) {
    for (const auto& entry : cases) {
        EXPECT_EQ(refusal([&] { parse_xml(entry.first, "f"); }), entry.second) << entry.first.substr(0, 80);
    }
}

TEST(Yaml, RefusesMistakesWithTheirLine) {
    expect_yaml_refusals({
        {"a: 1\nb: 2\nA: 3\n", "f:3: the key 'A' is already on line 1; keep one"},
        {"a: 1\n---\nb: 2\n", "f:2: a second YAML document, or text after the first; a file holds one"},
        {",", "f:1: a second YAML document, or text after the first; a file holds one"},
        {"a: 1\nb: [1, 2\n", "f:2: this is not valid YAML: end of sequence flow not found"},
        {"a: \"open\nb: 2\n", "f:2: this is not valid YAML: a quote is still open at the end of the file"},
        {"a:\n\tb: 1\n\tc: 2\n", "f:2: this is not valid YAML: the line is indented with a tab; use spaces"},
        {"a: [*_irq]",
         "f:1: this is not valid YAML: * starts an alias, and no anchor has its name; put a glob in quotes"},
        {"a: !include b", "f:1: '!include' is a YAML tag, which means nothing here; put the value in quotes"},
        {"```yaml\na: 1\n```\n", "f:1: this is not valid YAML: the line is a Markdown fence; remove it"},
        {"a:\u00a01\nb: 2\n", "f:1: the line holds a no-break space (U+00A0); use a plain space"},
        {"a:\n\u00a0\u00a0b: 2\n", "f:2: the line holds a no-break space (U+00A0); use a plain space"},
        {"[a]: 1", "f:1: a key must be a name"},
        {R"(a: "b\0")", "f:1: 'b\\x00' holds a zero byte; remove it"},
        {"<<: a", "f:1: << takes keys with values, as in <<: *defaults"},
    });
}

TEST(Yaml, RefusesPastItsLimits) {
    std::string laughs = "a0: &a0 [ha, ha]\n";
    std::string chain = "a0: &a0 [x]\n";
    for (int i = 1; i < 100; ++i) {
        laughs += formatted("a{0}: &a{0} [{1}*a{2}]\n", i, repeated(formatted("*a{}, ", i - 1), 9), i - 1);
        chain += formatted("a{0}: &a{0} [*a{1}]\n", i, i - 1);
    }
    const std::string too_deep = "the YAML is nested deeper than the limit of 64";
    expect_yaml_refusals({
        {laughs, "f:7: aliases expand the YAML past the limit of 2 MiB"},
        {"a: &a " + repeated("x", 100'000) + "\nb: [" + repeated("*a,", 30) + "]",
         "f:2: aliases expand the YAML past the limit of 2 MiB"},
        {"a: &a\n  b: *a\n", "f:2: an alias stands inside its own anchor"},
        {chain, "f:64: " + too_deep},
        {repeated("[", 65) + repeated("]", 65), "f:1: " + too_deep},
        {repeated("[", 1'000'000), "f:1: " + too_deep},
        {repeated("- ", 500'000), "f:1: " + too_deep},
        {repeated("#", largest_yaml + 1), "f: the file is larger than the limit of 2 MiB for YAML"},
    });
    EXPECT_NO_THROW(parse_yaml(repeated("[", 64) + repeated("]", 64), "f"));
}

TEST(Yaml, AMapsOwnKeysBeatMergedOnes) {
    const auto root = parse_yaml("---\na: &a {x: 1, y: 2}\nb: {<<: *a, x: 3}\n...\n", "f").node;
    std::vector<std::string> entries;
    for (const YamlNode::Child& entry : root->children.at(1).node->children) {
        entries.push_back(entry.key + "=" + entry.node->text);
    }
    EXPECT_THAT(entries, testing::ElementsAre("x=3", "y=2"));
}

TEST(Xml, RefusesMistakesWithTheirLine) {
    expect_xml_refusals({
        {"<a>\n<b>\n</a>", "f:3: this is not well-formed XML: start-end tags mismatch"},
        {"<a>\n<b c=1/></a>", "f:2: this is not well-formed XML: error parsing element attribute"},
        {"<a>\n<b c='1' C='2'/></a>", "f:2: the attribute 'c' is given twice; keep one"},
        {"<a/>\n<a/>", "f:2: a second root element; a file holds one XML document"},
        {"<a/>\n\nmore", "f:3: this is not XML: text stands outside the root element"},
        {"<!-- nothing -->", "f: the XML holds no element"},
    });
}

TEST(Xml, RefusesPastItsLimits) {
    std::string attributes;
    for (int i = 0; i < 100'000; ++i) {
        attributes += formatted(" a{}=''", i);
    }
    expect_xml_refusals({
        {repeated("<a>\n", 500'000) + repeated("</a>", 500'000),
         "f:65: elements are nested deeper than the limit of 64"},
        {"<a>" + repeated("<b/>", most_xml_elements) + "</a>", "f:1: more elements than the limit of 250000"},
        {"<a" + attributes + "/>", "f:1: more attributes than the limit of 256"},
    });
}

TEST(Xml, NeverExpandsDeclaredEntities) {
    EXPECT_EQ(parse_xml("<!DOCTYPE a [<!ENTITY e 'ha'>]><a b='&e;&lt;'/>", "f").value("b"), "&e;<");
}

TEST(Xml, WritesOnlyWhatXmlCanHold) {
    EXPECT_EQ(write_xml({.name = "a", .attributes = {{"b\xff", "°\xff\x01<\"\n"}}, .text = " & "}),
              "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<a b_xff=\"°\\xff\\x01&lt;&quot;&#10;\">&amp;</a>\n");
}

} // namespace
} // namespace gharial::core
