#pragma once

#include <gharial/abi/types.h>

#include <cstdint>
#include <unordered_map>
#include <vector>

namespace gharial::core {

/// Turns one provider's running totals into increases.
class RunningTotals {
public:
    RunningTotals(std::size_t counter_count, std::uint64_t time) : plain_(counter_count), last_sweep_(time) {}

    /// Now and then this forgets the tasks that have stopped giving values.
    void set_time(std::uint64_t time);

    enum class Outcome {
        value,
        first,  ///< of a series, so it has no increase
        no_room ///< there are too many series
    };
    /// Replaces a total of `bits` bits with its increase, or with a gap if it started afresh.
    Outcome to_increase(gharial_value& value, std::uint32_t bits);

    /// The next value of an instance, or of GHARIAL_ALL, is the first of a new series.
    void restart(std::uint32_t instance);

private:
    struct Last {
        gharial_value value{.type = GHARIAL_VALUE_MISSING};
        bool is_fresh = false;
    };
    struct Series {
        std::uint32_t counter, instance;
        std::int32_t pid, tid;
        bool operator==(const Series&) const = default;
    };
    struct Hash {
        std::size_t operator()(const Series& series) const noexcept;
    };

    Last* last_of(const gharial_value& value);

    std::vector<std::vector<Last>> plain_; ///< by counter and instance, where there is no task and numbers are small
    std::unordered_map<Series, Last, Hash> others_;
    std::uint64_t last_sweep_;
};

} // namespace gharial::core
