// The fake host, as a plugin's own tests use it, on sdk/examples/npu.

#include <gharial/polled.hpp>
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

/// The rules that it breaks by calling `act` in a read, with the counters a and b open.
template <void (*act)(const Host&)>
std::vector<std::string> broken_by() {
    struct Actor final : Provider {
        using Provider::Provider;
        Status describe() override { return Status::ok(); }
        Status read() override {
            act(host);
            return Status::ok();
        }
    };
    const gharial_provider table = detail::make_table({}, detail::create<Actor>);
    FakeHost host(&table);
    host.load();
    host.open_counters({{.name = "a"}, {.name = "b"}});
    host.read();
    std::vector<std::string> broken;
    for (const Violation& violation : host.violations()) {
        broken.push_back(violation.what);
    }
    return broken;
}

void mix_owners(const Host& host) {
    host.emit(integer_value(0, 1));
    host.emit(of_task(integer_value(0, 1), 42, 43));
    host.emit(of_task(integer_value(1, 1), 42));
    host.emit(of_task(integer_value(1, 1), 42, 42));
}

TEST(FakeHost, FlagsACounterOfBothProcessesAndThreads) {
    EXPECT_EQ(broken_by<mix_owners>(), std::vector<std::string>{"b has values of both processes and threads"});
}

void repeat_names(const Host& host) {
    const auto name = [&](std::uint32_t counter, std::uint32_t instance, const char* text) {
        host.names(&gharial_host_names::name_instance, counter, instance, text);
    };
    name(0, 0, "said twice");
    name(0, 0, "said twice");
    name(0, 1, "of two counters");
    name(1, 2, "of two counters");
    name(1, 3, "core");
    name(GHARIAL_ALL, 4, "core");
}

TEST(FakeHost, FlagsTwoInstancesOfOneName) {
    EXPECT_EQ(broken_by<repeat_names>(), std::vector<std::string>{"two instances of one counter are both named core"});
}

class Fan final : public Polled {
public:
    using Polled::Polled;

private:
    void add_counters() override {
        add({.name = "fan_speed"}, [this] { return read_integer(host, "/sys/fan"); });
        if (!read_integer(host, "/sys/fan")) {
            set_unavailable("there is no fan");
        }
    }
};

TEST(PolledProvider, SaysWhyItIsUnavailableAndStillDescribesItsCounters) {
    const gharial_provider table = detail::make_table({}, detail::create<Fan>);
    FakeHost bare(&table);
    const Status status = bare.load();
    EXPECT_EQ(status.code, GHARIAL_UNAVAILABLE);
    EXPECT_EQ(status.reason, "there is no fan");
    EXPECT_NE(bare.description().events.at(0).xml.find("fan_speed"), std::string::npos);

    FakeHost fitted(&table);
    fitted.write_file("/sys/fan", "1200\n");
    EXPECT_TRUE(fitted.load().is_ok());
}

} // namespace
} // namespace gharial::testing
