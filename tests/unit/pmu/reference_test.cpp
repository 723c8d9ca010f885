// The tables against the team's reference data, which a plain clone lacks.

#include "tests/unit/pmu/machine.hpp"

#include <gharial/parse.hpp>
#include <gharial/pmu/tables.hpp>

#include <sstream>

namespace gharial::pmu {
namespace {

class Reference : public ::testing::Test {
protected:
    void SetUp() override {
        if (!std::filesystem::exists(GHARIAL_SHARED "/hardware")) {
            GTEST_SKIP() << "../shared is absent";
        }
    }

    static std::string text_of(const std::string& path) {
        std::ostringstream text;
        text << std::ifstream(GHARIAL_SHARED "/" + path).rdbuf();
        return text.str();
    }

    /// Without the heading, and padded to eight columns.
    static std::vector<std::vector<std::string>> rows_of(const std::string& path) {
        const std::string text = text_of(path);
        std::string_view rest = text;
        std::vector<std::vector<std::string>> rows;
        for (take_line(rest); !rest.empty();) {
            std::string_view line = take_line(rest);
            for (std::string& cell : rows.emplace_back(8)) {
                cell = take_until(line, '\t');
            }
        }
        EXPECT_FALSE(rows.empty()) << path;
        return rows;
    }

    static std::uint32_t hex(std::string_view text) { return to_unsigned(text, 16).value(); }

    const Tables tables = load_tables(Machine().host, Family::arm, {});
};

TEST_F(Reference, EveryCoreIsKnown) {
    for (const auto& row : rows_of("hardware/arm-cores.tsv")) {
        for (std::string_view ids = row[0]; !ids.empty();) {
            const CoreEntry* core = tables.core_by_cpuid(hex(take_until(ids, ',')));
            ASSERT_NE(core, nullptr) << row[1];
            EXPECT_EQ(core->name, row[1]);
            EXPECT_EQ(core->id, row[2]);
            EXPECT_EQ(core->counters, row[3] == "DWT" ? 0 : to_integer(row[4])) << row[1];
            EXPECT_EQ(core->spe, row[7]);
        }
    }
}

TEST_F(Reference, EveryCoreHasExactlyItsEvents) {
    std::map<std::string, std::map<std::uint64_t, std::string>> expected;
    for (const auto& row : rows_of("hardware/arm-pmu-events.tsv")) {
        if (row[1].empty()) {
            EXPECT_EQ(tables.dictionaries.at("arm")->at(hex(row[2])).name, row[3]);
        } else {
            expected[row[1]][hex(row[2])] = row[3];
        }
    }
    for (const auto& [cpuid, events] : expected) {
        std::map<std::uint64_t, std::string> found;
        ASSERT_NE(tables.core_by_cpuid(hex(cpuid)), nullptr) << cpuid;
        for (const EventEntry& event : tables.core_by_cpuid(hex(cpuid))->events()) {
            found[*event.code] = event.name == "IMPDEF_" + upper(to_hex(*event.code).substr(2)) ? "" : event.name;
        }
        EXPECT_EQ(found, events) << cpuid;
    }
}

TEST_F(Reference, EveryUncorePmuIsKnown) {
    const Tables uncores = load_tables(Machine().host, Family::uncore, {});
    for (const auto& row : rows_of("hardware/uncore-pmus.tsv")) {
        const std::size_t number = row[1].find("%d");
        const std::string device =
            row[0] == "smmuv3" ? "smmuv3_pmcg_0" : row[1].substr(0, number) + (number != std::string::npos ? "0" : "");
        EXPECT_EQ(uncores.uncore_for(device, "").counters, to_integer(row[4])) << device;
    }
}

TEST_F(Reference, EveryBoardsCpuinfoNamesItsCores) {
    for (const auto& row : rows_of("boards/cpuinfo/expected.tsv")) {
        const Machine machine;
        machine.tree.write("/proc/cpuinfo", text_of("boards/cpuinfo/" + row[0]));
        std::map<int, std::string> cores;
        for (const Cluster& cluster : machine.clusters()) {
            EXPECT_EQ(cluster.is_generic, row[0].starts_with("x86")) << row[0];
            for (const int cpu : cluster.cpus) {
                cores[cpu] = cluster.core.empty() ? "unknown" : cluster.core;
            }
        }
        const std::vector<int> cpus = to_cpu_list(row[1]).value();
        for (const int cpu : cpus) {
            EXPECT_EQ(cores[cpu], row[3]) << row[0] << " CPU " << cpu;
        }
    }
}

} // namespace
} // namespace gharial::pmu
