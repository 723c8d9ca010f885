#include "core/capture/outages.hpp"

#include "core/base/format.hpp"
#include "core/provider/read_schedule.hpp"

#include <gharial/abi/ext/spans.h>

namespace gharial::core {

void Outages::take_failure(RecordSink& sink) {
    failed_at_ = now();
    if (is_down()) {
        return;
    }
    // If it was in a read, that is the first one missed.
    const std::uint64_t began = provider_.ring()->header().read_began.load(std::memory_order_relaxed);
    const std::uint64_t from = began >= std::max(start_, up_since_) && began < failed_at_ ? began : failed_at_;
    current_ = {from, provider_.reason(), from};
    first_cause_ = first_cause_.empty() ? provider_.reason() : first_cause_;
    intake_.end_run(from, sink);
}

void Outages::count_gaps(std::uint64_t until, RecordSink& sink) {
    const double rate = provider_.granted_rate();
    if (!is_down() || !(rate > 0)) {
        return;
    }
    const std::uint64_t period = gap_period(from_seconds(1 / std::max(rate, 1e-6)));
    for (std::uint64_t& tick = current_->next_gap; tick < until; tick += period) {
        intake_.take({RecordType::failed_read, encode(record::FailedRead{tick})}, until, sink);
    }
}

void Outages::end(std::uint64_t time, bool is_back, RecordSink& sink) {
    if (!is_down()) {
        return;
    }
    count_gaps(time, sink);
    sink.take_fields(provider_.number(), record::Span{.queue = GHARIAL_ALL,
                                                      .begin = current_->from,
                                                      .end = std::max(time, current_->from),
                                                      .name = current_->cause,
                                                      .flags = is_back ? 0 : std::uint32_t{GHARIAL_SPAN_UNFINISHED}});
    current_.reset();
    up_since_ = time;
}

std::uint32_t Outages::most_restarts() const {
    constexpr std::uint32_t usual = 3;
    return provider_.is_isolated() ? provider_.rules().restarts.value_or(usual) : 0;
}

bool Outages::is_restart_due(std::uint64_t time) {
    // The pause doubles, so that a passing cause does not use up every restart.
    constexpr std::uint32_t most_doublings = 6;
    const std::uint64_t pause = 100 * millisecond << std::min(restarts_, most_doublings);
    // Two processes must not drive one device.
    return is_down() && provider_.is_gone() && restarts_ < most_restarts() && time >= failed_at_ + pause;
}

void Outages::count_restart() {
    ++restarts_;
    provider_.warn(formatted("at {:.2f} s, {}; restarting it ({} of {})", to_seconds(failed_at_ - start_),
                             provider_.reason(), restarts_, most_restarts()));
}

std::string Outages::reason() const {
    if (restarts_ == 0) {
        return provider_.reason();
    }
    std::string text =
        formatted("{}; restarted {}", first_cause_, restarts_ == 1 ? "once" : formatted("{} times", restarts_));
    if (!provider_.is_running() && restarts_ == most_restarts()) {
        text += ", then given up";
    }
    if (!provider_.is_ok() && provider_.reason() != first_cause_) {
        text += "; last, " + provider_.reason();
    }
    return text;
}

} // namespace gharial::core
