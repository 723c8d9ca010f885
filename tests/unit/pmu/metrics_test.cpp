#include "core/events/catalog.hpp"
#include "core/events/formula.hpp"
#include "tests/unit/pmu/machine.hpp"

#include <gharial/pmu/tables.hpp>

#include <cmath>

namespace gharial::pmu {
namespace {

/// NaN if the cluster has no such metric.
double evaluate(const Cluster& cluster, const std::string& id) {
    const std::map<std::string, double> counts{{"ccnt", 1000},
                                               {"INST_RETIRED", 2000},
                                               {"OP_RETIRED", 1800},
                                               {"OP_SPEC", 2000},
                                               {"STALL_SLOT", 3000},
                                               {"STALL_SLOT_FRONTEND", 1200},
                                               {"STALL_SLOT_BACKEND", 1800},
                                               {"STALL_FRONTEND_FLUSH", 30},
                                               {"BR_MIS_PRED", 10},
                                               {"BR_PRED", 500},
                                               {"BR_MIS_PRED_RETIRED", 4},
                                               {"BR_RETIRED", 400},
                                               {"L1D_CACHE", 800},
                                               {"L1D_CACHE_REFILL", 40}};
    for (const Metric& metric : cluster.metrics) {
        if (metric.id == id) {
            const core::Formula formula(metric.formula);
            std::vector<double> inputs;
            for (const std::string& name : formula.inputs()) {
                inputs.push_back(counts.at(name.substr(cluster.id.size() + 1)));
            }
            return formula.evaluate(inputs).value();
        }
    }
    return NAN;
}

Cluster cluster_of(const Machine& machine, std::uint32_t cpuid) {
    machine.set_cpus({cpuid});
    return machine.clusters().at(0);
}

auto top_down(const Cluster& cluster) {
    return std::vector{evaluate(cluster, "frontend_bound"), evaluate(cluster, "backend_bound"),
                       evaluate(cluster, "bad_speculation"), evaluate(cluster, "retiring")};
}

auto is_near(const std::vector<double>& expected) {
    return ::testing::Pointwise(::testing::DoubleNear(1e-9), expected);
}

TEST(Metrics, RatesUseTheEventsThatTheCoreHas) {
    const Cluster little = cluster_of(Machine(), 0x41d03);
    EXPECT_EQ(evaluate(little, "ipc"), 2);
    EXPECT_EQ(evaluate(little, "cpi"), 0.5);
    EXPECT_EQ(evaluate(little, "l1d_cache_miss_rate"), 5);
    EXPECT_EQ(evaluate(little, "l1d_cache_mpki"), 20);
    EXPECT_EQ(evaluate(little, "branch_miss_rate"), 2);
    EXPECT_TRUE(std::isnan(evaluate(little, "retiring")));
    EXPECT_EQ(evaluate(cluster_of(Machine(), 0x41d0c), "branch_miss_rate"), 1);
}

TEST(Metrics, TopDownFollowsEachCore) {
    EXPECT_THAT(top_down(cluster_of(Machine(), 0x41d40)), is_near({11, 22.5, 10.25, 56.25}));
    EXPECT_THAT(top_down(cluster_of(Machine(), 0x41d49)), is_near({23, 33, 8, 36}));
    EXPECT_THAT(top_down(cluster_of(Machine(), 0x41d84)), is_near({9, 18, 10, 63}));
}

TEST(Metrics, EarlyNeoverseN2IsCorrected) {
    const Machine machine;
    machine.tree.write("/sys/devices/system/cpu/cpu0/regs/identification/midr_el1", "0x00000000410fd492\n");
    EXPECT_THAT(top_down(cluster_of(machine, 0x41d49)), is_near({3, 33, 10, 54}));
    machine.tree.write("/sys/devices/system/cpu/cpu0/regs/identification/midr_el1", "0x00000000410fd493\n");
    EXPECT_THAT(top_down(cluster_of(machine, 0x41d49)), is_near({23, 33, 8, 36}));
}

TEST(Metrics, SlotsComeFromSysfs) {
    const Machine machine;
    EXPECT_TRUE(std::isnan(evaluate(cluster_of(machine, 0x41d47), "retiring")));
    machine.add_pmu("armv9_cortex_a710", 8, {{"cpus", "0"}, {"caps/slots", "0x00000006"}});
    EXPECT_THAT(top_down(cluster_of(machine, 0x41d47)), is_near({20, 30, 5, 45}));
}

TEST(Metrics, TheHostAcceptsEveryCoresXml) {
    const Machine machine;
    std::vector<std::uint32_t> cpuids{0x41fff};
    for (const auto& core : load_tables(machine.host, Family::arm, {}).cores) {
        cpuids.insert(cpuids.end(), core->cpuids.begin(), core->cpuids.end());
    }
    machine.set_cpus(cpuids);
    std::vector<Cluster> clusters = machine.clusters();
    ASSERT_GT(clusters.size(), 80U);
    clusters.push_back(Machine().clusters().at(0));
    for (const Cluster& cluster : clusters) {
        core::Catalog catalog;
        catalog.add_provider("cpu_pmu", {{cluster.id, events_xml(cluster)}});
        EXPECT_EQ(catalog.counters().size(), counter_names(cluster).size() + cluster.metrics.size()) << cluster.id;
        for (const core::CounterInfo& counter : catalog.counters()) {
            EXPECT_TRUE(counter.per_cpu) << counter.name;
            EXPECT_EQ(counter.is_default, counter.name == cluster.id + "_ccnt") << counter.name;
            for (const std::string& input : counter.inputs) {
                EXPECT_TRUE(encode_counter(cluster, input, {})) << counter.name << " needs " << input;
            }
        }
    }
}

} // namespace
} // namespace gharial::pmu
