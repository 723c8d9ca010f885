// The fake host, as a plugin's own tests use it, on sdk/examples/npu.

#include <gharial/testing/fake_host.hpp>

#include <gtest/gtest.h>

#include <stdexcept>

namespace gharial::testing {
namespace {

TEST(FakeHost, KeepsWhatAProviderSays) {
    FakeHost host(gharial_entry());
    host.set_option("watts", "2.5");
    host.set_option("frames", "1");
    ASSERT_TRUE(host.load().is_ok());
    host.run_checks();
    EXPECT_EQ(host.description().checks.at(0).fix, "install version 2");

    std::vector<Counter> counters{{.name = "npu_busy"}, {.name = "npu_power"}};
    for (const char* slot : {"npu_cnt0", "npu_cnt1", "npu_cnt2", "npu_cnt3"}) {
        counters.push_back({.name = slot, .event_code = 2});
    }
    ASSERT_TRUE(host.open_counters(counters, {.pids = {42}, .rate = 1000}).is_ok());
    host.read();
    host.advance(100'000'000);
    host.close();
    const Capture& capture = host.capture();
    EXPECT_EQ(capture.rate, 50);
    EXPECT_EQ(capture.refused.at("npu_cnt3"), "every slot is taken");
    EXPECT_EQ(host.numbers("npu_busy", 7).at(0), 4294967296.0 - 1000);
    EXPECT_EQ(host.numbers("npu_busy", 7).back(), 40 * 20160 * 50 - 1000);
    EXPECT_EQ(host.numbers("npu_power", 8).at(0), 2.5);
    EXPECT_GE(capture.readings.back().time - capture.readings.front().time, 100'000'000);
    EXPECT_EQ(capture.instances.at(5), "npu1/core1");
    const Job& first_to_end = capture.jobs.at(6);
    EXPECT_EQ(first_to_end.pid, 42);
    EXPECT_NEAR(static_cast<double>(first_to_end.end - first_to_end.begin), 5.25e6, 1e3);
    EXPECT_EQ(capture.raw.at(0).bytes, "core 0 is done\n");
    EXPECT_EQ(capture.off_periods.size(), 4);
    EXPECT_EQ(capture.lost, 7);
    EXPECT_TRUE(host.violations().empty());
}

TEST(FakeHost, RefusesATestsOwnMistakes) {
    FakeHost host(gharial_entry(), "");
    EXPECT_THROW(host.write_file("/absent", ""), std::logic_error);
    EXPECT_THROW(host.open({"npu_cycles"}), std::logic_error);
    host.load();
    EXPECT_THROW(host.read(), std::logic_error);
    EXPECT_THROW(host.open({"npu_cycle"}), std::logic_error);
    EXPECT_THROW(host.open({"npu_fp64"}), std::logic_error);
}

/// Open asks its driver a question, and tells of that and of its counter as warnings.
constexpr gharial_provider inquirer{
    .size = sizeof inquirer,
    .abi_version = GHARIAL_ABI_VERSION,
    .describe = [](void* /*self*/, const gharial_host* host) -> gharial_status {
        host->add_events(host, "", R"(<events><!-- <event counter="a" Path="old"/> --><event counter="b"/>
                                      <event Path = 'x>&amp;"' counter="a" event="0x10" total_bits="8"/></events>)");
        return GHARIAL_OK;
    },
    .open = [](void* /*self*/, const gharial_host* host, gharial_request* request) -> gharial_status {
        const auto* seam = static_cast<const gharial_host_system*>(host->get_extension(host, GHARIAL_EXT_SYSTEM));
        const gharial_counter& counter = *request->counters[0];
        for (const std::string& line :
             {std::string(counter.attributes[0].name) + "=" + counter.attributes[0].value,
              std::to_string(counter.event_code + counter.total_bits), std::to_string(seam->ioctl(host, -1, 30, 4))}) {
            host->log(host, GHARIAL_LOG_WARNING, line.c_str());
        }
        return GHARIAL_OK;
    },
    .read = [](void* /*self*/, const gharial_host* /*host*/) -> gharial_status { return GHARIAL_NOTHING; },
};

TEST(FakeHost, GivesAttributesAndStandsInForADriver) {
    FakeHost host(&inquirer);
    host.answer_ioctls([](std::int32_t /*fd*/, std::uint32_t request, std::uintptr_t argument) {
        return static_cast<std::int32_t>(request + argument);
    });
    host.load();
    host.open({"a"});
    EXPECT_EQ(host.description().warnings, (std::vector<std::string>{"path=x>&\"", "24", "34"}));
}

} // namespace
} // namespace gharial::testing
