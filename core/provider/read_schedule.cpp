#include "core/provider/read_schedule.hpp"

#include "core/base/format.hpp"

namespace gharial::core {

void ReadSchedule::watch(int fd, short events) {
    unwatch(fd);
    watched_.push_back({fd, events, 0});
}

void ReadSchedule::unwatch(int fd) {
    watched_.erase(
        std::remove_if(watched_.begin() + 1, watched_.end(), [=](const pollfd& one) { return one.fd == fd; }),
        watched_.end());
}

void ReadSchedule::start(double rate, std::uint64_t time) {
    period_ = rate > 0 ? std::max<std::uint64_t>(from_seconds(1 / rate), 1) : 0;
    next_tick_ = period_ != 0 ? time + period_ : never;
    last_time_ = time;
}

ReadSchedule::Due ReadSchedule::wait() {
    for (;; last_time_ = now()) {
        const bool is_resting = last_time_ < ignore_watches_until_;
        const std::uint64_t deadline = is_resting ? std::min(next_tick_, ignore_watches_until_) : next_tick_;
        const timespec timeout = time_until(deadline, last_time_);
        const int ready = ::ppoll(watched_.data(), is_resting ? 1 : watched_.size(), &timeout, nullptr);
        if (ready > 0 && watched_[0].revents != 0) {
            last_time_ = now();
            return Due::control;
        }
        woken_by_watch_ = ready > 0;
        // The kernel's timer runs on another clock, so it may end a little before the tick.
        if (woken_by_watch_ || (ready == 0 && next_tick_ - std::min(next_tick_, now()) <= period_ / 100)) {
            return Due::read;
        }
    }
}

ReadSchedule::Stall ReadSchedule::read_finished(std::uint64_t began, bool gave_data) {
    constexpr std::uint64_t shortest_stall = 2 * second;
    Stall stall;
    last_time_ = now();
    ++reads_;
    time_reading_ += last_time_ - began;
    slowest_read_ = std::max(slowest_read_, last_time_ - began);

    const bool was_tick = period_ != 0 && began + period_ / 100 >= next_tick_;
    const bool has_stalled = period_ != 0 && last_time_ - began >= shortest_stall;
    if (was_tick) {
        ++ticks_;
        next_tick_ += period_;
    }
    if ((was_tick || has_stalled) && last_time_ >= next_tick_ + period_) {
        const std::uint64_t missed = (last_time_ - next_tick_) / period_;
        if (has_stalled) {
            stall = {next_tick_, next_tick_ + missed * period_, gap_period(period_)};
        }
        missed_ticks_ += missed;
        next_tick_ += missed * period_;
    }

    if (woken_by_watch_) {
        woken_by_watch_ = false;
        watched_.erase(std::remove_if(watched_.begin() + 1, watched_.end(),
                                      [](const pollfd& one) { return (one.revents & (POLLHUP | POLLNVAL)) != 0; }),
                       watched_.end());
        // A descriptor that stays ready while reads give nothing would spin.
        constexpr unsigned tolerated = 3;
        constexpr unsigned most_doublings = 7;
        fruitless_wakes_ = gave_data ? 0 : std::min(fruitless_wakes_ + 1, tolerated + most_doublings);
        if (fruitless_wakes_ >= tolerated) {
            ignore_watches_until_ = last_time_ + (millisecond << (fruitless_wakes_ - tolerated));
        }
    }
    return stall;
}

std::optional<std::string> ReadSchedule::shortfall() const {
    const std::uint64_t due = ticks_ + missed_ticks_;
    if (missed_ticks_ < 3 || missed_ticks_ * 10 < due) {
        return std::nullopt;
    }
    const std::string missed = formatted("{} of {} reads were missed", missed_ticks_, due);
    if (time_reading_ / reads_ < period_ / 2) {
        return formatted("{}, because the machine was busy or a read stalled; the slowest took {:.3g} s", missed,
                         to_seconds(slowest_read_));
    }
    return formatted("it is slow: a read took {:.3g} s on average and {:.3g} s at worst, so {}; lower its rate",
                     to_seconds(time_reading_ / reads_), to_seconds(slowest_read_), missed);
}

} // namespace gharial::core
