#pragma once

#include "core/base/clock.hpp"

#include <poll.h>

#include <optional>
#include <string>
#include <vector>

namespace gharial::core {

/// The time between the gaps that stand for missed reads. It bounds what they cost.
constexpr std::uint64_t gap_period(std::uint64_t read_period) {
    return std::max(read_period, millisecond);
}

/// Decides when an open provider is read: on its timer, and when a descriptor that it watches is ready.
class ReadSchedule {
public:
    explicit ReadSchedule(int control_fd) : watched_{{control_fd, POLLIN, 0}} {}

    void watch(int fd, short events);
    void unwatch(int fd);
    bool has_watches() const { return watched_.size() > 1; }

    /// A rate of 0 leaves the timer off.
    void start(double rate, std::uint64_t time);

    enum class Due { control, read };
    /// One system call in the usual case. A message from the host goes before any read.
    Due wait();

    /// The ticks for which a read hung.
    struct Stall {
        std::uint64_t from = 0, until = 0, period = 1;
    };
    Stall read_finished(std::uint64_t began, bool gave_data);

    /// What to tell the user if the rate was far from kept.
    std::optional<std::string> shortfall() const;

private:
    std::vector<pollfd> watched_; ///< the first is the control channel
    std::uint64_t period_ = 0;
    std::uint64_t next_tick_ = never;
    std::uint64_t last_time_ = 0;
    bool woken_by_watch_ = false;

    unsigned fruitless_wakes_ = 0;
    std::uint64_t ignore_watches_until_ = 0;

    std::uint64_t ticks_ = 0;
    std::uint64_t missed_ticks_ = 0;
    std::uint64_t reads_ = 0;
    std::uint64_t time_reading_ = 0;
    std::uint64_t slowest_read_ = 0;
};

} // namespace gharial::core
