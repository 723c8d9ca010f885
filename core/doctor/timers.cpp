#include "core/base/format.hpp"
#include "core/doctor/checks.hpp"

namespace gharial::core {

Check check_timers() {
    // The shortest of several, because load can only make a sleep longer.
    constexpr int trials = 20;
    constexpr long asked = 100'000;
    std::uint64_t shortest = never;
    for (int trial = 0; trial < trials; ++trial) {
        const timespec pause{0, asked};
        const std::uint64_t before = now();
        ::nanosleep(&pause, nullptr);
        shortest = std::min(shortest, now() - before);
    }
    const std::string finding = formatted("a sleep of {} µs takes {} µs", asked / 1000, shortest / 1000);
    if (shortest < millisecond * 9 / 10) {
        return {"timer resolution", Check::Result::passed, finding};
    }
    timespec resolution{};
    ::clock_getres(CLOCK_MONOTONIC, &resolution);
    return {"timer resolution", Check::Result::limited,
            formatted("{}, so rates above {} Hz cannot be kept", finding, second / shortest),
            resolution.tv_nsec > asked ? "build the kernel with CONFIG_HIGH_RES_TIMERS=y, and boot without highres=off"
                                       : "lower this process's timer slack: echo 50000 > /proc/$$/timerslack_ns"};
}

} // namespace gharial::core
