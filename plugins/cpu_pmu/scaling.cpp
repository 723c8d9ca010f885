#include "plugins/cpu_pmu/scaling.hpp"

#include <algorithm>
#include <cmath>

namespace gharial::cpu {
namespace {

std::uint64_t excess(std::uint64_t amount, std::uint64_t over) {
    return amount - std::min(amount, over);
}

std::uint64_t time_waiting(const perf::Reading& reading) {
    return excess(reading.time_enabled, reading.time_running);
}

} // namespace

gharial_value scaled_value(std::uint32_t counter, int cpu, const perf::Reading& increase, const Stay* stay) {
    std::uint64_t missed = time_waiting(increase);
    std::uint64_t wanted = increase.time_enabled;
    if (stay != nullptr) {
        // Two lower bounds. The kernel times the yardstick a little apart from the counter, which can raise only one.
        missed = std::min(excess(stay->inner.time_running, increase.time_running),
                          excess(missed, time_waiting(stay->outer)));
        wanted = (stay->inner.time_running + stay->outer.time_running) / 2;
    }
    constexpr std::uint64_t negligible_share = 1000;
    if (missed <= increase.time_running / negligible_share) {
        return integer_value(counter, static_cast<std::int64_t>(increase.value), cpu);
    }
    if (increase.time_running == 0) {
        return missing_value(counter, cpu);
    }
    const double estimate =
        static_cast<double>(increase.value) * static_cast<double>(wanted) / static_cast<double>(increase.time_running);
    gharial_value value = integer_value(counter, std::llround(std::min(estimate, 9e18)), cpu);
    value.flags = GHARIAL_VALUE_ESTIMATED;
    return value;
}

perf::Reading increase_between(const perf::Reading& earlier, const perf::Reading& later) {
    return {.value = excess(later.value, earlier.value),
            .time_enabled = excess(later.time_enabled, earlier.time_enabled),
            .time_running = excess(later.time_running, earlier.time_running)};
}

} // namespace gharial::cpu
