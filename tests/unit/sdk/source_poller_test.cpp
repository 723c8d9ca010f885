#include "tests/unit/sdk/recording_host.hpp"

#include <gharial/files.hpp>
#include <gharial/source_poller.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <future>
#include <set>
#include <thread>

namespace gharial {
namespace {

using Script = std::function<Reading(const Host&)>;

class Scripted : public Source {
public:
    explicit Scripted(Script script) : script_(std::move(script)) {}
    Reading read(const Host& host, std::uint64_t /*now*/, std::span<char> /*scratch*/) override {
        return script_(host);
    }

private:
    Script script_;
};

Reading always_seven(const Host& /*host*/) {
    return Reading::integer(7);
}

/// The parameter is the rate: low ones wait for each round, and high ones do not.
class SourcePollerTest : public ::testing::TestWithParam<double> {
protected:
    void start(const std::vector<Script>& scripts) {
        std::vector<PolledSource> sources;
        for (std::uint32_t index = 0; index < scripts.size(); ++index) {
            sources.push_back({index, "source" + std::to_string(index), std::make_unique<Scripted>(scripts[index])});
        }
        poller = std::make_unique<SourcePoller>(fake.host, GetParam(), std::move(sources));
    }

    void poll_until(const std::function<bool()>& condition) {
        while (!condition()) {
            poller->read();
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    }

    void finish() {
        poller->stop();
        poller->read();
        poller.reset();
    }

    long count(std::uint32_t counter, std::uint32_t type) const {
        return std::count_if(fake.emitted.begin(), fake.emitted.end(),
                             [=](const auto& one) { return one.value.counter == counter && one.value.type == type; });
    }
    long values(std::uint32_t counter) const { return count(counter, GHARIAL_VALUE_INTEGER); }
    long gaps(std::uint32_t counter) const { return count(counter, GHARIAL_VALUE_MISSING); }

    long warnings_of(const std::string& name) const {
        return std::count_if(fake.warnings.begin(), fake.warnings.end(),
                             [&](const std::string& warning) { return warning.starts_with(name + " "); });
    }

    testing::RecordingHost fake;
    std::unique_ptr<SourcePoller> poller;
};

TEST_P(SourcePollerTest, FailuresAreGapsWithOneWarningEach) {
    const Script flaky = [calls = 0](const Host&) mutable {
        return ++calls % 2 == 0 ? Reading::gap("cannot be read", EAGAIN) : Reading::integer(7);
    };
    start({flaky, [](const Host&) -> Reading { throw std::runtime_error("no"); }});
    poll_until([this] { return values(0) >= 10 && gaps(0) >= 10 && gaps(1) >= 10; });
    finish();
    EXPECT_EQ(values(1), 0);
    EXPECT_EQ(warnings_of("source0"), 1);
    EXPECT_EQ(warnings_of("source1"), 1);
}

TEST_P(SourcePollerTest, SourcesThatBlockHoldUpNeitherOthersNorTheEnd) {
    std::promise<void> release;
    const Script blocked = [released = release.get_future().share()](const Host&) {
        released.wait();
        return Reading::integer(1);
    };
    start({blocked, blocked, always_seven, blocked});
    poll_until([this] { return values(2) >= 50 && gaps(0) > 0 && gaps(1) > 0 && gaps(3) > 0; });
    finish();
    EXPECT_EQ(values(0) + values(1) + values(3), 0);
    EXPECT_EQ(warnings_of("source0"), 1);
    release.set_value();
}

TEST_P(SourcePollerTest, ManySourcesThatBlockHoldUpNoOther) {
    constexpr std::uint32_t how_many = 60;
    std::promise<void> release;
    std::vector<Script> scripts(how_many, [released = release.get_future().share()](const Host&) {
        released.wait();
        return Reading::integer(1);
    });
    scripts.emplace_back(always_seven);
    start(scripts);
    poll_until([this] { return values(how_many) >= 10 && fake.warnings.size() >= how_many; });
    finish();
    for (std::uint32_t index = 0; index < how_many; ++index) {
        EXPECT_EQ(warnings_of("source" + std::to_string(index)), 1);
    }
    release.set_value();
}

TEST_P(SourcePollerTest, ReadsThatOnlyLackACpuDoNotGetAThreadEach) {
    struct Readers {
        std::mutex mutex;
        std::set<std::thread::id> seen;
    };
    const auto readers = std::make_shared<Readers>();
    // Slow, yet never asleep, as a read is on a busy machine.
    const Script starved = [readers](const Host&) {
        const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(2);
        while (std::chrono::steady_clock::now() < end) {
        }
        const std::lock_guard lock(readers->mutex);
        readers->seen.insert(std::this_thread::get_id());
        return Reading::integer(1);
    };
    constexpr std::uint32_t how_many = 200;
    start(std::vector<Script>(how_many, starved));
    for (std::uint32_t index = 0; index < how_many; ++index) {
        poll_until([this, index] { return values(index) >= 3; });
    }
    finish();
    const std::lock_guard lock(readers->mutex);
    EXPECT_LE(readers->seen.size(), 8U);
}

TEST_P(SourcePollerTest, ASourceComesBackAfterBlockingAndTimesStayInOrder) {
    std::promise<void> release;
    const Script blocked = [released = release.get_future().share()](const Host&) {
        released.wait();
        return Reading::integer(1);
    };
    start({blocked, always_seven});
    poll_until([this] { return gaps(0) > 0; });
    release.set_value();
    poll_until([this] { return values(0) >= 10; });
    finish();
    EXPECT_TRUE(std::is_sorted(fake.emitted.begin(), fake.emitted.end(),
                               [](const auto& left, const auto& right) { return left.time < right.time; }));
}

TEST_P(SourcePollerTest, ASourceThatWasLeftBehindCannotReachTheHost) {
    fake.tree.write("/value", "1");
    std::promise<void> release;
    const auto outcome = std::make_shared<std::promise<int>>();
    start({[outcome, released = release.get_future().share()](const Host& host) {
        released.wait();
        outcome->set_value(File(host, "/value").error());
        return Reading::integer(1);
    }});
    poll_until([this] { return gaps(0) > 0; });
    finish();
    release.set_value();
    EXPECT_EQ(outcome->get_future().get(), ECANCELED);
    EXPECT_EQ(fake.opens, 0);
}

TEST_P(SourcePollerTest, TheLastReadWaitsForItsValues) {
    start({always_seven, always_seven});
    finish();
    EXPECT_EQ(values(0), 1);
    EXPECT_EQ(values(1), 1);
}

INSTANTIATE_TEST_SUITE_P(Rates, SourcePollerTest, ::testing::Values(10.0, 1000.0));

} // namespace
} // namespace gharial
