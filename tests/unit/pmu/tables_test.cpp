#include "tests/unit/pmu/machine.hpp"

#include <gharial/pmu/tables.hpp>

#include <sys/stat.h>

namespace gharial::pmu {
namespace {

const std::string new_core = R"(<?xml version="1.0"?>
<tables>
  <core id="Acme_One" name="Acmé One" cpuid="0x77001" extends="ARMv8_Cortex_A53" counters="3" events="0x23-0x24" without="0x04">
    <event code="0x1c0" name="WIDGETS"/>
    <metric id="widget_rate" formula="max(WIDGETS, 1) / cpu_cycles"/>
  </core>
</tables>
)";

/// `text` holds nothing beyond U+07FF.
std::string as_utf16(const std::string& text, bool is_big) {
    std::string bytes = is_big ? "\xfe\xff" : "\xff\xfe";
    for (std::size_t i = 0; i < text.size(); ++i) {
        unsigned unit = static_cast<unsigned char>(text[i]);
        if (unit >= 0x80) {
            unit = (unit & 0x1f) << 6 | (text[++i] & 0x3f);
        }
        bytes += static_cast<char>(is_big ? unit >> 8 : unit & 0xff);
        bytes += static_cast<char>(is_big ? unit & 0xff : unit >> 8);
    }
    return bytes;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::vector<std::string> saved_forms(const std::string& text) {
    const std::string crlf = replaced(text, "\n", "\r\n");
    return {text,
            "\xef\xbb\xbf" + text,
            crlf,
            replaced(text, "\n", "\r"),
            as_utf16(crlf, false),
            as_utf16(text, true),
            replaced(replaced(replaced(text, "core", "Core"), "code=", "CODE="), "ARMv8_Cortex", "armv8_cortex")};
}

TEST(DroppedIn, ANewCoreIsAFileHoweverItWasSaved) {
    for (const std::string& bytes : saved_forms(new_core)) {
        const Machine machine;
        machine.set_cpus({0x77001});
        machine.drop_in("acme.XML", bytes);
        const Cluster cluster = machine.clusters().at(0);
        EXPECT_THAT(machine.warnings, IsEmpty());
        EXPECT_EQ(cluster.core, "Acmé One");
        EXPECT_EQ(cluster.counters, 3);
        EXPECT_EQ(encode_counter(cluster, "Acme_One_WIDGETS", {}), (Encoding{PERF_TYPE_RAW, {0x1c0}}));
        EXPECT_TRUE(encode_counter(cluster, "Acme_One_STALL_BACKEND", {}));
        EXPECT_TRUE(encode_counter(cluster, "Acme_One_INST_RETIRED", {}));
        EXPECT_FALSE(encode_counter(cluster, "Acme_One_L1D_CACHE", {}));
        EXPECT_EQ(cluster.metrics.at(0).formula, "max({Acme_One_WIDGETS}, 1) / {Acme_One_ccnt}");
    }
}

TEST(DroppedIn, LinesAreRightHoweverItWasSaved) {
    const std::string padded = replaced(new_core, "Acmé", replaced(std::string(200, 'e'), "e", "é"));
    for (const std::string& bytes : saved_forms(replaced(padded, "0x1c0", "many"))) {
        const Machine machine;
        machine.drop_in("acme.xml", bytes);
        machine.clusters();
        EXPECT_THAT(machine.warnings, ElementsAre(HasSubstr("acme.xml:4: code must be a hexadecimal code")));
    }
}

TEST(DroppedIn, ACoreThatExtendsItselfIsAmended) {
    const Machine machine;
    machine.set_cpus({0x41d03});
    machine.drop_in("a.xml", R"(<tables><core id="armv8_cortex_a53" extends="ARMv8_Cortex_A53">
                                <event code="0xc2" name="PREFETCH_FILL"/></core></tables>)");
    const Cluster cluster = machine.clusters().at(0);
    EXPECT_EQ(cluster.id, "ARMv8_Cortex_A53");
    EXPECT_EQ(cluster.core, "Cortex-A53");
    EXPECT_TRUE(encode_counter(cluster, "ARMv8_Cortex_A53_PREFETCH_FILL", {}));
    EXPECT_FALSE(encode_counter(cluster, "ARMv8_Cortex_A53_IMPDEF_C2", {}));
}

TEST(DroppedIn, ABadFileCostsOnlyItself) {
    const std::pair<std::string, std::string> cases[] = {
        {"<core id='x'", "not well-formed"},
        {"<cor id='x'/>", "not 'cor'"},
        {"<core/>", "<core> needs id="},
        {"<core id='a b'/>", "letters, digits"},
        {"<core id='x' ID='y'/>", "given twice"},
        {"<core id='x' cpu='1'/>", "no attribute 'cpu'"},
        {"<core id='x' extends='x'/>", "an earlier core"},
        {"<core id='x' counters='9999'/>", "up to 256"},
        {"<core id='x' cpuid='0x410fd034'/>", "implementer and the part"},
        {"<core id='x' extends='armv8' events='0xc0'/>", "names the event 0xc0"},
        {"<core id='x' unnamed='9-1'/>", "not '9-1'"},
        {"<core id='x' unnamed='0-ffffffffffffffff'/>", "limit of 1024"},
        {"<core id='x'>words</core>", "text means nothing"},
        {"<core id='x'><event code='1' name='A'/><event code='2' name='a'/></core>", "given twice"},
        {"<core id='x'><event code='1' name='A'><b/></event></core>", "takes no others"},
        {"<core id='x'><metric id='m' formula='A +'/></core>", "needs a number or an event at its end"},
        {"<core id='x'><metric id='m' formula='" + std::string(4000, '(') + "'/></core>", "fewer brackets"},
        {"<core id='x'><define name='D' formula='1' until='2'/></core>", "such as r0p2"},
        {replaced(std::string(4096, '.'), ".", "<uncore device='x'/>"), "limit of 4096"},
        {"<uncore device='x' cycles='a b'/>", "not a term"},
    };
    for (const auto& [line, cause] : cases) {
        const Machine machine;
        machine.set_cpus({0x77001, 0x77002});
        machine.drop_in("1.xml", "<tables><core id='Lost' name='Lost' cpuid='77002'/>\n" + line + "</tables>");
        machine.drop_in("2.xml", new_core);
        const auto clusters = machine.clusters();
        EXPECT_THAT(machine.warnings, ElementsAre(AllOf(HasSubstr("/1.xml:2: "), HasSubstr(cause))));
        EXPECT_EQ(clusters.at(0).id, "Acme_One");
        EXPECT_EQ(clusters.at(1).id, "Other");
    }
}

TEST(DroppedIn, FilesThatAreNoTablesAreNamed) {
    const Machine machine;
    machine.drop_in("1.xml", "");
    machine.drop_in("2.xml", "<events/>");
    machine.drop_in("3.xml", "<tables/>" + std::string(1 << 20, ' '));
    ASSERT_EQ(::mkfifo((machine.tree.root() + "/tables/4.xml").c_str(), 0600), 0);
    machine.drop_in("notes.txt", "not read");
    machine.clusters();
    load_tables(machine.host, Family::uncore, {machine.tree.root() + "/absent"});
    EXPECT_THAT(machine.warnings, ElementsAre(HasSubstr("1.xml:1: this is not well-formed"),
                                              HasSubstr("give events XML to -E"), HasSubstr("limit of 1 MiB"),
                                              HasSubstr("not a plain file"), HasSubstr("absent: No such file")));
}

TEST(DroppedIn, ADefinitionThatNeedsItselfGivesNoMetric) {
    const Machine machine;
    machine.set_cpus({0x77001});
    machine.drop_in("a.xml", R"(<tables><core id="x" cpuid="77001"><define name="D" formula="D + D + D"/>
                                <metric id="m" formula="D / CPU_CYCLES"/></core></tables>)");
    EXPECT_THAT(machine.clusters().at(0).metrics, IsEmpty());
}

TEST(BuiltIn, OnlyOneFamilyIsParsed) {
    const Machine machine;
    EXPECT_EQ(load_tables(machine.host, Family::generic, {}).cores.size(), 1U);
    EXPECT_THAT(load_tables(machine.host, Family::uncore, {}).cores, IsEmpty());
}

TEST(BuiltIn, UncoreEntriesAddUp) {
    const Tables tables = load_tables(Machine().host, Family::uncore, {});
    const UncoreEntry entry = tables.uncore_for("smmuv3_pmcg_7ff00", "0x4842143b");
    EXPECT_EQ(entry.name, "MMU-600 TBU");
    EXPECT_EQ(entry.counters, 64);
    EXPECT_EQ(tables.uncore_for("smmuv3_pmcg_7ff00", "").name, "SMMUv3");
    EXPECT_EQ(tables.uncore_for("mcb0", "").name, "X-Gene memory bridge");
}

} // namespace
} // namespace gharial::pmu
