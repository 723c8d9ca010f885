#include "tests/unit/sdk/tree.hpp"

#include <gharial/topology.hpp>

#include <gtest/gtest.h>

namespace gharial {
namespace {

class TopologyTest : public ::testing::Test {
protected:
    using Ids = std::vector<std::uint32_t>;

    static std::string entry(int cpu, const std::string& part) {
        return "processor\t: " + std::to_string(cpu) + "\nCPU implementer\t: 0x41\nCPU part\t: " + part + "\n\n";
    }

    void write_sysfs(const std::string& name, const std::string& text) const {
        tree.write("/sys/devices/system/cpu/" + name, text + "\n");
    }

    Topology read() const { return read_topology(tree.root()); }

    /// 0 stands for no id.
    Ids ids() const {
        Ids all;
        for (const Cpu& cpu : read().cpus) {
            all.push_back(cpu.id.value_or(0));
        }
        return all;
    }

    std::string online() const {
        std::string flags;
        for (const Cpu& cpu : read().cpus) {
            flags += cpu.online ? '1' : '0';
        }
        return flags;
    }

    testing::Tree tree;
};

TEST_F(TopologyTest, NoFilesGiveOneUnknownCpu) {
    EXPECT_EQ(ids(), Ids{0});
    EXPECT_EQ(online(), "1");
    EXPECT_EQ(read().board, "");
}

TEST_F(TopologyTest, CpusThatCpuinfoLeavesOutAreOfflineAndUnknown) {
    tree.write("/proc/cpuinfo", entry(1, "0xd05") + entry(3, "0xd0b"));
    EXPECT_EQ(ids(), (Ids{0, 0x41d05, 0, 0x41d0b}));
    EXPECT_EQ(online(), "0101");
}

TEST_F(TopologyTest, OneOnlineCpuDoesNotSpeakForTheRest) {
    tree.write("/proc/cpuinfo", entry(0, "0xd05"));
    write_sysfs("present", "0-1");
    EXPECT_EQ(ids(), (Ids{0x41d05, 0}));
}

TEST_F(TopologyTest, AnOldTrailerCoversEveryCpuUnlessSysfsKnowsBetter) {
    tree.write("/proc/cpuinfo", "Processor : ARMv8\nprocessor : 0\n\nprocessor : 1\n\nprocessor : 2\n\n"
                                "CPU implementer : 0x41\nCPU part : 0xd03\n");
    EXPECT_EQ(ids(), (Ids{0x41d03, 0x41d03, 0x41d03}));
    write_sysfs("cpu2/regs/identification/midr_el1", "0x00000000411fd071");
    EXPECT_EQ(ids(), (Ids{0x41d03, 0x41d03, 0x41d07}));
}

TEST_F(TopologyTest, AnOldSingleCoreHasNoProcessorLine) {
    tree.write("/proc/cpuinfo", "Processor : ARMv7\nCPU implementer : 0x41\nCPU part : 0xc08\n");
    EXPECT_EQ(ids(), Ids{0x41c08});
}

TEST_F(TopologyTest, ACpuWithoutAClearIdKeepsItsModel) {
    tree.write("/proc/cpuinfo", "Processor : Two kinds\n" + entry(0, "0xc07 & 0xc0f"));
    EXPECT_EQ(ids(), Ids{0});
    EXPECT_EQ(read().cpus[0].model, "Two kinds");
    tree.write("/proc/cpuinfo", "processor : 0\ncpu family : 6\nmodel : 1\nmodel name : Chip: the sequel\n");
    EXPECT_EQ(read().cpus[0].model, "Chip: the sequel");
}

TEST_F(TopologyTest, PresentGivesTheCountAndOnlineTheState) {
    write_sysfs("possible", "0-255");
    write_sysfs("present", "0-3");
    write_sysfs("online", "0,2");
    EXPECT_EQ(online(), "1010");
}

TEST_F(TopologyTest, FoldersStandInForMissingLists) {
    write_sysfs("cpu0/uevent", "");
    write_sysfs("cpu1/online", "0");
    write_sysfs("cpu2/online", "1");
    write_sysfs("cpufreq/boost", "1");
    EXPECT_EQ(online(), "101");
}

TEST_F(TopologyTest, ThousandsOfCpus) {
    std::string cpuinfo;
    for (int cpu = 0; cpu < 5000; ++cpu) {
        cpuinfo += entry(cpu, "0xd4f");
    }
    tree.write("/proc/cpuinfo", cpuinfo);
    EXPECT_EQ(ids(), Ids(5000, 0x41d4f));
}

TEST_F(TopologyTest, DamagedFilesAreIgnored) {
    tree.write("/proc/cpuinfo", entry(0, "0xd05") + "processor : 99999999999\nprocessor : -1\n");
    write_sysfs("present", "0-99999999999");
    write_sysfs("cpu0/regs/identification/midr_el1", "none");
    EXPECT_EQ(ids(), Ids{0x41d05});
}

TEST_F(TopologyTest, TheBoardComesFromTheBestSource) {
    tree.write("/sys/class/dmi/id/product_name", "Server\n");
    EXPECT_EQ(read().board, "Server");
    tree.write("/proc/cpuinfo", "Hardware\t: Chipset\n");
    EXPECT_EQ(read().board, "Chipset");
    tree.write("/sys/firmware/devicetree/base/model", std::string("Board rev 2") + '\0');
    EXPECT_EQ(read().board, "Board rev 2");
}

} // namespace
} // namespace gharial
