#include "tests/unit/pmu/machine.hpp"

namespace gharial::pmu {
namespace {

constexpr std::uint32_t a53 = 0x41d03;
constexpr std::uint32_t a72 = 0x41d08;

/// "id/core/PMU/CPUs" for each cluster.
std::vector<std::string> outline(const Machine& machine) {
    std::vector<std::string> lines;
    for (const Cluster& cluster : machine.clusters()) {
        std::string line = cluster.id + "/" + cluster.core + "/" + (cluster.pmu ? cluster.pmu->device.name : "") + "/";
        for (const int cpu : cluster.cpus) {
            line += std::to_string(cpu);
        }
        lines.push_back(line);
    }
    return lines;
}

Encoding encoded(const Cluster& cluster, const std::string& suffix, std::optional<std::uint64_t> code = {}) {
    return encode_counter(cluster, cluster.id + "_" + suffix, code).value();
}

TEST(Clusters, CpuinfoAloneGivesCoresAndRawEvents) {
    const Machine machine;
    machine.set_cpus({a53, 0, a53, a72, 0x41fff});
    EXPECT_THAT(outline(machine),
                ElementsAre("ARMv8_Cortex_A53/Cortex-A53//02", "Other///14", "ARMv8_Cortex_A72/Cortex-A72//3"));
    EXPECT_EQ(encoded(machine.clusters()[0], "ccnt"), (Encoding{PERF_TYPE_RAW, {0x11}}));
}

TEST(Clusters, EachPmuServesItsOwnCpus) {
    const Machine machine;
    machine.set_cpus({a53, 0, a72, a72});
    machine.add_pmu("armv8_pmuv3_0", 8, {{"cpus", "0-1"}});
    machine.add_pmu("armv8_pmuv3_1", 9, {{"cpus", "2-3"}});
    EXPECT_THAT(outline(machine), ElementsAre("ARMv8_Cortex_A53/Cortex-A53/armv8_pmuv3_0/01",
                                              "ARMv8_Cortex_A72/Cortex-A72/armv8_pmuv3_1/23"));
    const auto clusters = machine.clusters();
    EXPECT_EQ(encoded(clusters[0], "inst_retired"), (Encoding{8, {8}}));
    EXPECT_EQ(encoded(clusters[1], "cnt5", 0x40), (Encoding{9, {0x40}}));
    EXPECT_FALSE(encode_counter(clusters[0], "ARMv8_Cortex_A72_ccnt", {}));
    EXPECT_FALSE(encode_counter(clusters[0], "ARMv8_Cortex_A53_freq", {}));
}

TEST(Clusters, PmuNamesTellEqualIdsApart) {
    const Machine machine;
    machine.set_cpus({a53, a53});
    machine.add_pmu("armv8_cortex_a53", 8, {{"cpus", "0"}});
    machine.add_pmu("armv8_cortex_a72", 9, {{"cpus", "1"}});
    EXPECT_THAT(outline(machine), ElementsAre("ARMv8_Cortex_A53/Cortex-A53/armv8_cortex_a53/0",
                                              "ARMv8_Cortex_A72/Cortex-A72/armv8_cortex_a72/1"));
}

TEST(Clusters, OnePmuOverTwoKindsOfCoreIsTwoClusters) {
    const Machine machine;
    machine.set_cpus({a53, a72});
    machine.add_pmu("armv8_cortex_a53", 8, {{"cpus", "0-1"}});
    EXPECT_THAT(outline(machine), ElementsAre("ARMv8_Cortex_A53/Cortex-A53/armv8_cortex_a53/0",
                                              "ARMv8_Cortex_A72/Cortex-A72/armv8_cortex_a53/1"));
}

TEST(Clusters, ADriverForAnotherCoreGivesItsIdAndCycleCode) {
    const Machine machine;
    machine.set_cpus({a53});
    machine.add_pmu("armv7_cortex_a7", 6, {{"cpus", "0"}});
    EXPECT_THAT(outline(machine), ElementsAre("ARMv7_Cortex_A7/Cortex-A53/armv7_cortex_a7/0"));
    EXPECT_EQ(machine.clusters()[0].cycles, (Encoding{6, {0xff}}));
}

TEST(Clusters, OldKernelsPmusAreMatchedByName) {
    const Machine machine;
    machine.set_cpus({0x41c07, 0x41c0f});
    machine.add_pmu("ARMv7 Cortex-A15", 6);
    machine.add_pmu("ARMv7 Cortex-A7", 7);
    EXPECT_THAT(outline(machine), ElementsAre("ARMv7_Cortex_A7/Cortex-A7/ARMv7 Cortex-A7/0",
                                              "ARMv7_Cortex_A15/Cortex-A15/ARMv7 Cortex-A15/1"));
}

TEST(Clusters, UnknownCoresCountWhatSysfsLists) {
    const Machine machine;
    machine.set_cpus({0x61022, 0x61023});
    machine.add_pmu("little_pmu", 8, {{"cpus", "0"}, {"format/event", "config:0-7"}, {"events/cycles", "event=2"}});
    machine.add_pmu("big_pmu", 9, {{"cpus", "1"}, {"format/event", "config:0-7"}, {"events/odd-one", "event=0x77"}});
    EXPECT_THAT(outline(machine), ElementsAre("Other//little_pmu/0", "Other_big_pmu//big_pmu/1"));
    const auto clusters = machine.clusters();
    EXPECT_EQ(clusters[0].cycles, (Encoding{8, {2}}));
    EXPECT_EQ(clusters[0].events.size(), 1U);
    EXPECT_EQ(encoded(clusters[1], "ODD_ONE"), (Encoding{9, {0x77}}));
}

TEST(Clusters, EventsThatSysfsRulesOutGiveTheirReason) {
    const Machine machine;
    machine.set_cpus({a53});
    machine.add_pmu("armv8_pmuv3", 8,
                    {{"cpus", "0"},
                     {"format/event", "config:0-15"},
                     {"events/cpu_cycles", "event=0x0011"},
                     {"events/inst_retired", "event=0x0008"},
                     {"events/stall", "event=0x003c"}});
    const Cluster cluster = machine.clusters().at(0);
    EXPECT_EQ(encoded(cluster, "STALL"), (Encoding{8, {0x3c}}));
    EXPECT_EQ(encoded(cluster, "IMPDEF_C0"), (Encoding{8, {0xc0}}));
    EXPECT_THAT(error_of([&] { encoded(cluster, "L1D_CACHE"); }), HasSubstr("does not implement L1D_CACHE (0x4)"));
    EXPECT_THAT(error_of([&] { encoded(cluster, "cnt0", 4); }), HasSubstr("does not implement L1D_CACHE"));
    EXPECT_THAT(error_of([&] { encoded(cluster, "cnt0", 0x10008); }), HasSubstr("too wide"));
    EXPECT_THAT(lacking_counters(cluster),
                ::testing::Contains(::testing::Field(&Withdrawal::counter, "ARMv8_Cortex_A53_L1D_CACHE")));
}

TEST(Clusters, SpeBelongsToTheCpusOfItsMask) {
    const Machine machine;
    machine.set_cpus({0x41d05, 0x41d44, 0x41d47});
    machine.add_pmu("arm_spe_0", 11, {{"cpumask", "1-2"}});
    const auto clusters = machine.clusters();
    EXPECT_FALSE(clusters.at(0).spe);
    EXPECT_EQ(clusters.at(1).spe_id, "arm_cortex_x1_spe_pmu");
    EXPECT_EQ(clusters.at(2).spe_id, "armv8.2_spe");
    EXPECT_FALSE(clusters.at(1).spe->is_uncore());
}

TEST(Clusters, HybridX86NamesThePmuInGenericEvents) {
    const Machine machine;
    machine.tree.write("/sys/devices/system/cpu/present", "0-2");
    machine.add_pmu("cpu_atom", 10, {{"cpus", "2"}});
    machine.add_pmu("cpu_core", 4,
                    {{"cpus", "0-1"},
                     {"format/event", "config:0-7"},
                     {"format/ldlat", "config1:0-15"},
                     {"events/cpu-cycles", "event=0x3c"},
                     {"events/instructions", "event=0xc0"},
                     {"events/mem-loads", "event=0xcd,ldlat=3"}});
    EXPECT_THAT(outline(machine), ElementsAre("Perf_Hardware//cpu_core/01", "Perf_Hardware_cpu_atom//cpu_atom/2"));
    const auto clusters = machine.clusters();
    EXPECT_EQ(encoded(clusters[1], "cnt0", 1), (Encoding{PERF_TYPE_HARDWARE, {0xa'0000'0001}}));
    EXPECT_EQ(encoded(clusters[0], "L1D_READ_MISSES"), (Encoding{PERF_TYPE_HW_CACHE, {0x4'0001'0000}}));
    EXPECT_EQ(encoded(clusters[0], "MEM_LOADS"), (Encoding{4, {0xcd, 3}}));
    EXPECT_THAT(error_of([&] { encoded(clusters[0], "BUS_CYCLES"); }), HasSubstr("does not implement"));
}

TEST(Clusters, RiscVTakesGenericEvents) {
    const Machine machine;
    machine.tree.write("/proc/cpuinfo", "processor\t: 0\nuarch\t: sifive,u74-mc\n");
    machine.add_pmu("cpu", 4, {{"format/event", "config:0-47"}});
    EXPECT_THAT(outline(machine), ElementsAre("Perf_Hardware//cpu/0"));
    const Cluster cluster = machine.clusters()[0];
    EXPECT_EQ(encoded(cluster, "BRANCH_MISSES"), (Encoding{PERF_TYPE_HARDWARE, {PERF_COUNT_HW_BRANCH_MISSES}}));
    EXPECT_THAT(error_of([&] { encoded(cluster, "cnt0", 0x77); }), HasSubstr("not one of perf's generic events"));
}

} // namespace
} // namespace gharial::pmu
