#include "core/base/format.hpp"
#include "core/events/catalog.hpp"
#include "scratch.hpp"

namespace gharial::core {
namespace {

using testing::HasSubstr;

std::string events_xml(const std::string& body) {
    return "<events>" + body + "</events>";
}

std::string category(const std::string& name, const std::string& body, const std::string& attributes = "") {
    return "<category name='" + name + "' " + attributes + ">" + body + "</category>";
}

class EventsCatalog : public ScratchTest {
protected:
    void provide(const std::string& provider, const std::string& body) {
        catalog.add_provider(provider, {{provider + ".xml", events_xml(body)}});
    }

    void add_file(const std::string& body) { catalog.add_user_document({"e.xml", events_xml(body)}); }

    const CounterInfo& counter(const std::string& name) const {
        const CounterInfo* found = catalog.find(name);
        return found != nullptr ? *found : throw std::out_of_range("no counter " + name);
    }

    std::string names() const {
        std::string text;
        for (const CounterInfo& info : catalog.counters()) {
            text += (text.empty() ? "" : " ") + info.name;
        }
        return text;
    }

    Catalog catalog;
};

TEST_F(EventsCatalog, EachClusterGetsItsOwnCopyOfAnEvent) {
    const std::string event = "<event counter='${Cluster}_twice' title='T' name='N' formula='2 * ${cluster}_ccnt'/>";
    catalog.add_user_document({"e.xml", events_xml(category("c", event))}, {"big", "little"});
    EXPECT_EQ(names(), "big_twice little_twice");
    EXPECT_EQ(counter("little_twice").inputs, std::vector<std::string>{"little_ccnt"});
}

TEST_F(EventsCatalog, ReadsEveryAttributeInAnyLetterCase) {
    catalog.add_provider("gpu", {{"gpu.xml", R"x(<EVENTS><Category name="GPU">
<Event Counter="Gpu_Power" TITLE="Power" name="Core" description="d" units="W" class="Absolute" multiplier="0.5"
       decimals="3" total_bits="32" per_cpu="TRUE" default="Yes" event="1F" Path="/X"/>
<event counter="ratio" formula="gpu_power / {a-b}"/></Category></EVENTS>)x"}});
    const CounterInfo& power = counter("GPU_POWER");
    EXPECT_EQ(std::tie(power.name, power.provider, power.title, power.label, power.description, power.units),
              std::tuple("Gpu_Power", "gpu", "Power", "Core", "d", "W"));
    EXPECT_EQ(std::tie(power.value_class, power.multiplier, power.decimals, power.total_bits, power.event_code),
              std::tuple("absolute", 0.5, 3, 32U, 0x1fU));
    EXPECT_TRUE(power.per_cpu && power.is_default && !power.is_slot);
    EXPECT_EQ(power.attributes.size(), 13U);
    EXPECT_THAT(power.attributes, testing::Contains(testing::Pair("path", "/X")));
    EXPECT_EQ(power.origin.text(), "gpu.xml:2");
    const CounterInfo& ratio = counter("ratio");
    EXPECT_EQ(ratio.formula, "gpu_power / {a-b}");
    EXPECT_THAT(ratio.inputs, testing::ElementsAre("gpu_power", "a-b"));
    EXPECT_EQ(std::tie(ratio.value_class, ratio.multiplier, ratio.is_default), std::tuple("delta", 1, false));
    EXPECT_EQ(catalog.find("other"), nullptr);
}

TEST_F(EventsCatalog, MakesSlotsOfCounterSets) {
    provide("pmu", "<counter_set name='A_cnt' count='2'/>" +
                       category("A", "<event counter='A_ccnt' event='0x11'/><event event='0x3' title='Miss'/>",
                                "counter_set='A_cnt' per_cpu='yes'") +
                       category("B", "<counter_set name='B_cnt' count='1' title='Bus'/>"));
    EXPECT_EQ(names(), "A_cnt0 A_cnt1 A_ccnt B_cnt0");
    EXPECT_TRUE(counter("A_cnt1").is_slot && counter("A_cnt1").per_cpu && counter("A_ccnt").per_cpu);
    EXPECT_FALSE(counter("B_cnt0").per_cpu);
    EXPECT_EQ(counter("B_cnt0").title, "Bus");

    add_file("<counter_set name='a_CNT' count='1'/><counter_set name='B_cnt' count='2'/>");
    EXPECT_EQ(names(), "A_cnt0 A_ccnt B_cnt0 B_cnt1");
    EXPECT_EQ(counter("A_cnt0").provider, "pmu");
    EXPECT_EQ(counter("B_cnt1").provider, "pmu");
    EXPECT_FALSE(counter("B_cnt1").is_default);
    EXPECT_THAT(catalog.to_xml(), testing::Not(HasSubstr("name=\"A_cnt\"")));
}

TEST_F(EventsCatalog, ProvidersShareACategoryButNotItsDefaults) {
    provide("empty", "");
    provide("p", category("Linux", "<event counter='a' title='T' name='N'/>", "per_cpu='yes'"));
    provide("q", category("linux", "<event counter='b' title='T' name='N'/>"));
    add_file(category("Linux", "<event counter='c'/>"));
    EXPECT_EQ(names(), "a b c");
    EXPECT_TRUE(counter("a").per_cpu && !counter("b").per_cpu && counter("c").per_cpu);
    EXPECT_EQ(catalog.to_xml(), R"(<?xml version="1.0" encoding="UTF-8"?>
<events>
  <category name="Linux" per_cpu="yes">
    <event counter="a" title="T" name="N" />
    <event counter="b" title="T" name="N" per_cpu="no" />
    <event counter="c" />
  </category>
</events>
)");
}

TEST_F(EventsCatalog, KeepsEveryCategoryOfAUsersFile) {
    provide("p", category("Old", "<event counter='a'/>"));
    add_file(category("New", "<event counter='b' title='T'/><event counter='c' title='T' default='no'/>") +
             category("Newer", "<event counter='d'/>") + category("Old", "<event counter='e'/>"));
    EXPECT_EQ(names(), "a b c d e");
    EXPECT_TRUE(counter("b").is_default && !counter("c").is_default);
    EXPECT_EQ(counter("b").provider, "");
}

TEST_F(EventsCatalog, ARedefinedCounterKeepsWhatItsProviderNeeds) {
    provide("p", category("Old", "<event counter='Abc' units='B' total_bits='32' event='7'/><event counter='z'/>"));
    catalog.withdraw("abc", "no sensor");
    add_file(category("New", "\n<event counter='ABC' title='Mine'/>"));
    EXPECT_EQ(names(), "Abc z");
    const CounterInfo& info = counter("abc");
    EXPECT_EQ(std::tie(info.provider, info.title, info.units, info.total_bits, info.event_code, info.unavailable),
              std::tuple("p", "Mine", "", 32U, 7U, "no sensor"));
    EXPECT_FALSE(info.is_default);
    EXPECT_EQ(info.origin.text(), "e.xml:2");
    EXPECT_THAT(catalog.to_xml(), testing::Not(HasSubstr("units")));
}

TEST_F(EventsCatalog, AUsersEventReplacesOneOfTheSameTitleAndName) {
    provide("p", category("C", "<event counter='a' title='T' name='N'/><event counter='b' title='T' name='M'/>") +
                     category("Slots", "<event event='1' title='T' name='N'/>", "counter_set='S_cnt'"));
    add_file(category("C", "<event counter='c' title='t' name='n'/><event counter='d' title='T' name='N'/>") +
             category("Slots", "<event event='2' title='T' name='N'/>"));
    EXPECT_EQ(names(), "b c d");
    EXPECT_THAT(catalog.to_xml(), HasSubstr("event=\"2\""));
    EXPECT_THAT(catalog.to_xml(), testing::Not(testing::AnyOf(HasSubstr("event=\"1\""), HasSubstr("counter=\"a\""))));
}

TEST_F(EventsCatalog, AUsersFileMaySwapTwoLabels) {
    provide("p", category("C", "<event counter='a' name='1' total_bits='8'/><event counter='b' name='2'/>"));
    add_file(category("C", "<event counter='c' name='1'/><event counter='b' name='1'/><event counter='a' name='2'/>"));
    EXPECT_EQ(names(), "a b c");
    EXPECT_EQ(std::tie(counter("a").label, counter("a").provider, counter("a").total_bits), std::tuple("2", "p", 8U));
}

TEST_F(EventsCatalog, RemembersAdoptionAcrossLaterFiles) {
    add_file(category("C", "<event counter='a'/>"));
    catalog.set_provider("A", "fs_poll");
    catalog.withdraw("unknown", "ignored");
    add_file(category("C", "<event counter='a' title='Again'/>"));
    EXPECT_EQ(counter("a").provider, "fs_poll");
    EXPECT_TRUE(counter("a").is_default);
}

TEST_F(EventsCatalog, WritesCanonicalXmlAndKeepsWhatItDoesNotKnow) {
    provide("p", "<spe id='s' name='old'/>" + category("C", "<option_set name='o'><option name='old'/></option_set>"));
    add_file("<SPE id='s' name='new'/><Vendor A='1'>text</Vendor>" +
             category("C", "<option_set name='o'/><EVENT Counter='t' CLASS='Absolute' display='MAXIMUM' "
                           "multiplier='2' decimals='3' units='°C' Own='&lt;'><Note/></EVENT>"));
    EXPECT_EQ(catalog.to_xml(), R"(<?xml version="1.0" encoding="UTF-8"?>
<events>
  <spe id="s" name="new" />
  <category name="C">
    <option_set name="o">
      <option name="old" />
    </option_set>
    <event counter="t" class="absolute" display="maximum" multiplier="0.002" decimals="3" units="°C" own="&lt;">
      <note />
    </event>
  </category>
  <vendor a="1">text</vendor>
</events>
)");
    EXPECT_EQ(counter("t").multiplier, 2);
}

TEST_F(EventsCatalog, RefusesACounterWithACodeAmongSlots) {
    EXPECT_EQ(refusal([&] {
                  add_file(category("C", "\n\n<event counter='l3_miss' event='0x2a'/>", "counter_set='L3_cnt'"));
              }),
              "e.xml:3: 'l3_miss' has both counter= and event=, but its category uses the slots of 'L3_cnt'; remove "
              "counter=, or move the event to a category without counter_set=");
    EXPECT_EQ(
        refusal([&] { add_file(category("C", "<event title='T'/>", "counter_set='L3_cnt'")); }),
        "e.xml:1: the event has no code to put in a slot of 'L3_cnt'; add event=, or counter= for a fixed counter");
}

TEST_F(EventsCatalog, RefusesBadEvents) {
    const std::string bad_name = " holds a space, a comma, a control code or one of * ? [ ] \\, so it could not be "
                                 "asked for; write _ instead";
    for (const auto& entry : Refusals{
             {"counter='a' class='level'",
              "class must be delta, incident, absolute, activity or constant, not 'level'"},
             {"counter='a' multiplier='0,5'", "multiplier must be a number other than 0, such as 0.001, not '0,5'"},
             {"counter='a' multiplier='0'", "multiplier must be a number other than 0, such as 0.001, not '0'"},
             {"counter='a' event='0xG'", "event must be a hexadecimal code of up to 64 bits, such as 0x11, not '0xG'"},
             {"counter='a' decimals='10'", "decimals must be a whole number from 0 to 9, not '10'"},
             {"counter='a' total_bits='0'", "total_bits must be a whole number from 1 to 64, not '0'"},
             {"counter='a' default='maybe'", "default must be yes or no, not 'maybe'"},
             {"counter='a' formula='b +'", "expected a number, a counter or '(' at the end of the formula 'b +'"},
             {"counter='a' formula='A + 1'",
              "the formula of 'a' needs its own result, through 'A'; use recorded counters instead"},
             {"counter=' '", "the counter's name is empty; give it one such as my_counter"},
             {"counter='a b'", "the counter name 'a b'" + bad_name},
             {"counter='a,b'", "the counter name 'a,b'" + bad_name},
             {"counter='a*'", "the counter name 'a*'" + bad_name},
             {"counter='a&#27;'", "the counter name 'a\\x1b'" + bad_name},
             {"counter='" + repeated("a", 256) + "'",
              "the counter name '" + repeated("a", 80) + "...' is longer than the limit of 255 bytes"},
             {"title='T'",
              "the event has no name to be asked for by; add counter=, or give its category a counter_set="},
         }) {
        EXPECT_EQ(refusal([&] { add_file(category("C", "\n<event " + entry.first + "/>")); }),
                  "e.xml:2: " + entry.second);
    }
}

TEST_F(EventsCatalog, RefusesBadDocuments) {
    for (const auto& entry : Refusals{
             {"<event counter='a'/>", "the event is outside a category; put it in <category name=\"...\">"},
             {category("C", category("D", "")), "a category inside a category; close the first with </category>"},
             {"<counter_set name='a'/>",
              R"(a counter_set needs a name and a count, as in <counter_set name="my_cnt" count="4"/>)"},
             {"<counter_set name='a' count='9999999999'/>",
              "count must be a whole number from 0 to 1024, not '9999999999'"},
             {"<counter_set name='a' count='1' title='" + repeated("a", 2000) + "'/>",
              "the counter_set's attributes are larger than the limit of 1 KiB; shorten them"},
             {category("C", "<option_set><option event_delta='x'/></option_set>"),
              "event_delta must be a hexadecimal code of up to 64 bits, such as 0x11, not 'x'"},
             {category("C", "<event counter='a' formula='b'/><event counter='b' formula='a'/>"),
              "the formula of 'b' needs its own result, through 'a'; use recorded counters instead"},
         }) {
        EXPECT_EQ(refusal([&] { add_file(entry.first); }), "e.xml:1: " + entry.second);
    }
    EXPECT_EQ(refusal([] {
                  Catalog().add_user_document({"s", "<session/>"});
              }),
              "s:1: the root element must be <events>, not 'session'");
}

TEST_F(EventsCatalog, RefusesNamesThatBeginWithGharial) {
    const std::string why = " is unknown, and names that begin with gharial are kept for later releases; rename it";
    EXPECT_EQ(refusal([&] { provide("p", category("C", "\n<event counter='a' Gharial_scale='2'/>")); }),
              "p.xml:2: the attribute 'gharial_scale'" + why);
    EXPECT_EQ(refusal([&] { add_file(category("C", "<event counter='a'><gharial/></event>")); }),
              "e.xml:1: the element 'gharial'" + why);
    add_file(category("C", "<event counter='gharial_a' not_gharial='1'/>"));
    EXPECT_EQ(names(), "gharial_a");
}

TEST_F(EventsCatalog, RefusesACounterDescribedTwice) {
    EXPECT_EQ(
        refusal([&] { add_file(category("C", "<event counter='a'/>") + category("D", "\n<event counter='A'/>")); }),
        "e.xml:2: the counter 'A' is already described at e.xml:1; rename or remove one");
    provide("p", category("C", "<event counter='a'/>"));
    EXPECT_EQ(refusal([&] { provide("q", category("D", "<event counter='a'/>")); }),
              "q.xml:1: the counter 'a' is already described by the provider 'p' at p.xml:1; rename or remove one");
}

TEST_F(EventsCatalog, AYieldingProviderLosesTheCounterAndTheFormulasThatNeedIt) {
    provide("stock", category("C", "<event counter='twice_ratio' formula='2 * ratio'/><event counter='a' title='Old'/>"
                                   "<event counter='b'/><event counter='ratio' formula='a / b'/>"));
    provide("other", category("D", "<event counter='c'/>"));
    const auto add = [&](const std::string& events) {
        return catalog.add_provider("plugin", {{"p.xml", events_xml(category("E", events))}}, {"stock"});
    };
    EXPECT_THAT(refusal([&] { add("<event counter='A'/><event counter='c'/>"); }), HasSubstr("the provider 'other'"));
    EXPECT_EQ(names(), "twice_ratio a b ratio c");
    EXPECT_EQ(add("<event counter='A'/>").size(), 3U);
    EXPECT_EQ(names(), "b c A");
    EXPECT_EQ(counter("a").provider, "plugin");
    EXPECT_EQ(counter("b").provider, "stock");
    EXPECT_THAT(catalog.to_xml(), testing::Not(testing::AnyOf(HasSubstr("Old"), HasSubstr("ratio"))));
}

TEST_F(EventsCatalog, AYieldingProviderLosesSlotsByTheSet) {
    provide("stock", "<counter_set name='u_cnt' count='3'/>" +
                         category("C", "<event counter='u_ccnt' event='0x11'/><event event='1' title='Old'/>",
                                  "counter_set='u_cnt' per_cpu='yes'"));
    catalog.add_provider("plugin", {{"p.xml", events_xml("<counter_set name='u_cnt' count='1'/>")}}, {"stock"});
    EXPECT_EQ(names(), "u_ccnt u_cnt0");
    EXPECT_EQ(counter("u_cnt0").provider, "plugin");
    EXPECT_FALSE(counter("u_cnt0").per_cpu);
    EXPECT_THAT(catalog.to_xml(), testing::Not(testing::AnyOf(HasSubstr("Old"), HasSubstr("count=\"3\""))));
}

TEST_F(EventsCatalog, ARefusalChangesNothing) {
    provide("p", category("C", "<event counter='a' title='Kept'/>"));
    const std::string before = catalog.to_xml();
    EXPECT_THROW(catalog.add_provider("q", {{"good", events_xml(category("D", "<event counter='b'/>"))},
                                            {"bad", events_xml("<event/>")}}),
                 Error);
    EXPECT_THROW(add_file(category("C", "<event counter='a' title='Lost'/><event/>")), Error);
    EXPECT_EQ(names(), "a");
    EXPECT_EQ(counter("a").title, "Kept");
    EXPECT_EQ(catalog.to_xml(), before);
}

TEST_F(EventsCatalog, TakesVeryManyCountersInOneChainOfFormulas) {
    std::string body;
    for (int i = 0; i < 30'000; ++i) {
        body += formatted("<event counter='c{0}' title='T' name='{0}' formula='c{1} * 2'/>\n", i, i + 1);
    }
    provide("p", category("C", body));
    add_file(category("C", body));
    EXPECT_EQ(catalog.counters().size(), 30'000U);
    EXPECT_EQ(counter("c29999").origin.text(), "e.xml:30000");
}

TEST_F(EventsCatalog, RefusesMoreCountersThanTheLimit) {
    std::string body;
    for (int i = 0; i < 10'000; ++i) {
        body += formatted("<counter_set name='s{}_cnt' count='1000'/>\n", i);
    }
    EXPECT_EQ(refusal([&] { add_file(body); }), "e.xml:201: more counters than the limit of 200000");
}

} // namespace
} // namespace gharial::core
