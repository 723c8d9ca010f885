#include "tools/report/wait_pairer.hpp"

#include <gtest/gtest.h>

namespace gharial::tools {
namespace {

using ChangeKind = WaitPairer::Change::Kind;

TEST(WaitPairer, ReleasesWaitsAsItGoesAndOrdersWhatFitsItsWindow) {
    std::uint64_t waited = 0;
    WaitPairer pairer([&](const WaitPairer::Wait& wait) { waited += wait.duration; }, 16);
    for (Time time = 0; time < 1000; time += 10) {
        pairer.add({.time = time + 3, .tid = 1, .kind = ChangeKind::in});
        pairer.add({.time = time, .tid = 1, .kind = ChangeKind::blocked});
    }
    EXPECT_GE(waited, 3 * 92U);
    pairer.finish(5000);
    EXPECT_EQ(waited, 300U);
    EXPECT_EQ(pairer.late(), 0U);
}

TEST(WaitPairer, DropsAWaitWhoseEndComesTooLate) {
    std::uint64_t waited = 0;
    WaitPairer pairer([&](const WaitPairer::Wait& wait) { waited += wait.duration; }, 4);
    pairer.add({.time = 1, .tid = 1, .kind = ChangeKind::blocked});
    for (Time time = 10; time < 20; ++time) {
        pairer.add({.time = time, .tid = 2, .kind = ChangeKind::in});
    }
    pairer.add({.time = 2, .tid = 1, .kind = ChangeKind::in});
    pairer.finish(5000);
    EXPECT_EQ(waited, 0U);
    EXPECT_EQ(pairer.late(), 1U);
}

} // namespace
} // namespace gharial::tools
