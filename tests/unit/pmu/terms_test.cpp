#include "tests/unit/pmu/machine.hpp"

#include <gharial/pmu/custom.hpp>

namespace gharial::pmu {
namespace {

class Terms : public ::testing::Test {
protected:
    Terms() {
        machine.add_pmu("mesh", 23,
                        {{"cpumask", "0,4"},
                         {"format/event", "config:0-7,32-35"},
                         {"format/flag", "config:63"},
                         {"format/node", "config1:4-11"},
                         {"format/mask", "config3:0-63"},
                         {"format/broken", "config9:1"},
                         {"events/hits", "event=0x2,node=?"},
                         {"events/bytes.read", "event=0x3"},
                         {"events/bytes.read.scale", "6.103515625e-5"},
                         {"events/bytes.read.unit", "MiB"},
                         {"events/garbled", "event=zz"},
                         {"events/garbled.scale", "0"},
                         {"caps/slots", "0x8"}});
    }

    Interface mesh() const { return read_interface(machine.host, list_devices(machine.host).at(0)); }
    Encoding encode(std::string_view text) const { return encode_terms(mesh(), parse_terms(text)); }
    std::string refusal(std::string_view text) const {
        return error_of([&] { encode(text); });
    }
    Custom custom(const std::vector<gharial_attribute>& attributes) const {
        return resolve_custom(machine.host, list_devices(machine.host), Attributes(attributes));
    }

    Machine machine;
};

TEST_F(Terms, SysfsIsRead) {
    const Interface pmu = mesh();
    EXPECT_TRUE(pmu.device.is_uncore());
    EXPECT_THAT(*pmu.device.cpumask, ElementsAre(0, 4));
    EXPECT_EQ(pmu.formats.size(), 4U);
    EXPECT_EQ(pmu.caps.at("slots"), "0x8");
    ASSERT_EQ(pmu.events.size(), 3U);
    EXPECT_EQ(pmu.find_event("BYTES.read")->scale, "6.103515625e-5");
    EXPECT_EQ(pmu.find_event("bytes.read")->unit, "MiB");
    EXPECT_EQ(pmu.find_event("garbled")->scale, "");
}

TEST_F(Terms, MalformedFormatsAreNoFields) {
    for (const char* text : {"", "config", "config:", "config:64", "config:7-0", "config:1-", "period:0-7"}) {
        EXPECT_FALSE(to_field(text)) << text;
    }
}

TEST_F(Terms, ValuesAreSpreadOverSplitRanges) {
    EXPECT_EQ(encode("event=0xabc, FLAG ,node=255,mask=0xffffffffffffffff"),
              (Encoding{23, {0x8000'000a'0000'00bc, 0xff0, 0, UINT64_MAX}}));
}

TEST_F(Terms, LaterTermsReplaceEarlierOnes) {
    EXPECT_EQ(encode("config=0x1ff,event=1,config2=7"), (Encoding{23, {0x101, 0, 7}}));
}

TEST_F(Terms, ParametersAreFilledOnEitherSideOfTheEvent) {
    EXPECT_EQ(encode("hits,node=3"), (Encoding{23, {2, 0x30}}));
    EXPECT_EQ(encode("node=3,hits"), (Encoding{23, {2, 0x30}}));
    EXPECT_EQ(refusal("hits"), "it needs the terms node=N");
}

TEST_F(Terms, MistakesAreNamed) {
    EXPECT_THAT(refusal("event=0x1000"), HasSubstr("event=0x1000 does not fit the 12 bits"));
    EXPECT_THAT(refusal("nod=1"), AllOf(HasSubstr("no term 'nod'"), HasSubstr("event, flag, mask, node")));
    EXPECT_THAT(refusal("misses"), HasSubstr("no event or term 'misses'"));
    EXPECT_THAT(refusal("garbled"), HasSubstr("mesh/events/garbled: the term event needs a number"));
    for (const char* text : {"=1", "event=", "event=-1", "event=1 node=2", "a b", "event=0x10000000000000000"}) {
        EXPECT_THROW(parse_terms(text), SyntaxError) << text;
    }
}

TEST_F(Terms, UsersCountersResolve) {
    const Custom named = custom({{"pmu", "MESH"}, {"event", "11"}, {"config2", "10"}, {"terms", "node=1"}});
    EXPECT_TRUE(named.status.is_ok() && named.is_uncore());
    EXPECT_EQ(named.encoding, (Encoding{23, {0x11, 0x10, 10}}));
    EXPECT_EQ(custom({{"type", "23"}, {"terms", "bytes.read"}}).event->unit, "MiB");
    const Custom fixed = custom({{"type", "4"}, {"config", "0x1234"}});
    EXPECT_TRUE(fixed.status.is_ok() && !fixed.is_uncore());
    EXPECT_EQ(fixed.encoding, (Encoding{4, {0x1234}}));
}

TEST_F(Terms, OtherProvidersCountersAreLeftAlone) {
    EXPECT_EQ(custom({{"path", "/proc/stat"}, {"type", "file"}}).status.code, GHARIAL_NOTHING);
    EXPECT_EQ(custom({{"event", "0x11"}}).status.code, GHARIAL_NOTHING);
}

TEST_F(Terms, WhatThisMachineLacksIsUnavailable) {
    const Status status = custom({{"pmu", "ring"}, {"config", "1"}}).status;
    EXPECT_EQ(status.code, GHARIAL_UNAVAILABLE);
    EXPECT_EQ(status.reason, "this machine has no PMU 'ring'; it has mesh");
    EXPECT_EQ(custom({{"type", "99"}, {"config", "1"}}).status.code, GHARIAL_UNAVAILABLE);
    EXPECT_EQ(custom({{"pmu", "mesh"}, {"terms", "garbled"}}).status.code, GHARIAL_UNAVAILABLE);
}

TEST_F(Terms, WhatIsWrongAnywhereIsInvalid) {
    EXPECT_EQ(custom({{"pmu", "mesh"}}).status.code, GHARIAL_INVALID);
    EXPECT_EQ(custom({{"pmu", "ring"}, {"config", "x"}}).status.code, GHARIAL_INVALID);
    EXPECT_EQ(custom({{"pmu", "mesh"}, {"type", "23"}, {"config", "1"}}).status.code, GHARIAL_INVALID);
    EXPECT_EQ(custom({{"pmu", "mesh"}, {"event", "1"}, {"config", "1"}}).status.code, GHARIAL_INVALID);
    EXPECT_EQ(custom({{"type", "mesh"}, {"config", "1"}}).status.code, GHARIAL_INVALID);
}

} // namespace
} // namespace gharial::pmu
