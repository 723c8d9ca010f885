#include "core/capture/supervised.hpp"

#include "core/base/format.hpp"

#include <gharial/abi/provider.h>

namespace gharial::core {
namespace {

/// A provider that is still sending data gets longer than one that is silent.
constexpr std::uint64_t silence_limit = 5 * second;
constexpr std::uint64_t answer_limit = 30 * second;

} // namespace

Supervised::Supervised(const OpenProvider& open)
    : provider_(*open.provider), ring_bytes_(open.ring_bytes), first_grants_(open.counters),
      ring_(std::in_place, provider_.ring(), ring_bytes_),
      intake_(provider_.number(), open.counters, open.cpu_count, open.time), outages_(provider_, intake_) {}

void Supervised::ask_to_start(std::uint64_t time) {
    if (outages_.restarts() == 0) {
        outages_.set_start(time);
    }
    asked_ = last_data_ = time;
    awaits_start_ = provider_.is_ok();
    if (awaits_start_) {
        provider_.ask(message::Start{});
    }
}

void Supervised::ask_to_stop(std::uint64_t time) {
    stopped_at_ = asked_ = time;
    last_data_ = time - std::min(hung_for_, silence_limit / 2);
    if (restart_) {
        restart_.reset();
        provider_.hang_up();
    } else if (provider_.is_ok()) {
        awaits_stop_ = true;
        provider_.ask(message::Stop{});
    }
}

void Supervised::ask_to_restate() {
    if (!restart_) {
        provider_.ask(message::Restate{});
    }
}

void Supervised::extend_deadlines(std::uint64_t by) {
    asked_ += by;
    last_data_ = std::min(last_data_ + by, now());
}

void Supervised::listen() {
    const std::string_view doing = awaits_start_  ? "while starting"
                                   : awaits_stop_ ? "while stopping"
                                                  : "while recording";
    if (awaits_start_) {
        if (const auto started = provider_.check_for<message::Started>(0, doing)) {
            awaits_start_ = false;
            if (!provider_.accept(started->answer) && outages_.restarts() != 0) {
                provider_.fail(provider_.reason());
            }
        }
    } else if (!awaits_stop_) {
        provider_.check_for<message::Log>(0, doing);
    } else if (const auto stopped = provider_.check_for<message::Stopped>(0, doing)) {
        awaits_stop_ = false;
        provider_.accept(stopped->answer);
    }
    const bool is_silent = now() - last_data_ > silence_limit;
    if (is_awaited() && (is_silent || now() - asked_ > answer_limit)) {
        provider_.time_out(is_silent ? silence_limit : answer_limit, doing);
    }
}

void Supervised::attend(bool has_message, bool is_tick, RecordSink& sink) {
    if (restart_) {
        return advance_restart(sink);
    }
    if (has_message || provider_.is_ending() || (is_tick && (is_awaited() || provider_.has_died()))) {
        listen();
    }
    if (!is_tick) {
        return;
    }
    provider_.check_memory();
    watch_for_a_hang(now());
    if (outages_.is_restart_due(now())) {
        outages_.count_restart();
        is_failure_taken_ = false;
        restart_.emplace(provider_);
    }
}

void Supervised::watch_for_a_hang(std::uint64_t time) {
    // A thread cannot be replaced, so it is left to recover if it can.
    if (!provider_.is_isolated() || !provider_.is_running()) {
        return;
    }
    // Only time for which the host was draining counts: a read may be waiting for room in its ring.
    constexpr std::uint64_t longest_tick = 250 * millisecond;
    const std::uint64_t began = provider_.ring()->header().read_began.load(std::memory_order_relaxed);
    const bool is_stuck = began != 0 && began == watched_read_ && last_data_ < last_tick_;
    hung_for_ = is_stuck ? hung_for_ + std::min(time - last_tick_, longest_tick) : 0;
    watched_read_ = began;
    last_tick_ = time;
    const double rate = provider_.granted_rate();
    if (hung_for_ > silence_limit && (!(rate > 0) || to_seconds(hung_for_) > 2 / rate)) {
        provider_.time_out(std::exchange(hung_for_, 0), "while recording");
    }
}

void Supervised::advance_restart(RecordSink& sink) {
    const auto opened = restart_->advance();
    if (!opened) {
        return;
    }
    restart_.reset();
    std::vector<Intake::Counter> granted;
    for (const message::Grant& grant : opened->grants) {
        const std::size_t index = granted.size();
        granted.push_back({grant.grant < GHARIAL_GRANT_REFUSED, grant.total_bits});
        if (index < first_grants_.size() && first_grants_[index].is_recorded && !granted.back().is_recorded) {
            provider_.warn(
                formatted("{} is no longer recorded: {}", provider_.last_open().counters[index].name, grant.reason));
        }
    }
    intake_.begin_run(granted);
    ring_.emplace(provider_.ring(), ring_bytes_);
    const std::uint64_t time = now();
    outages_.end(time, true, sink);
    record_state(sink);
    ask_to_start(time);
}

void Supervised::drain(RecordSink& sink) {
    if (ring_) {
        drain_ring(sink);
    }
    if (!provider_.is_ok() && !std::exchange(is_failure_taken_, true)) {
        if (!provider_.is_running()) {
            awaits_start_ = awaits_stop_ = false;
            restart_.reset();
            ring_.reset();
            outages_.take_failure(sink);
        }
        record_state(sink);
    }
    const std::uint64_t time = now();
    outages_.count_gaps(std::min(time, stopped_at_), sink);
    intake_.report_losses(time, sink);
}

void Supervised::drain_ring(RecordSink& sink) {
    // The clock is read after the ring's end is, so that no record's time is ahead of it.
    std::optional<std::uint64_t> seen;
    bool is_whole =
        ring_->drain([&](const Record& record) { intake_.take(record, seen ? *seen : seen.emplace(now()), sink); });
    last_data_ = seen ? now() : last_data_;
    for (int number = 0; is_whole && number < apc::loss_cause_count; ++number) {
        constexpr std::uint64_t most_credible = std::uint64_t{1} << 52;
        const auto cause = static_cast<apc::LossCause>(number);
        const std::uint64_t lost = ring_->lost(cause);
        is_whole = lost < most_credible;
        intake_.set_lost_before_ring(cause, is_whole ? lost : 0);
    }
    if (!is_whole) {
        ring_.reset();
        provider_.fail("it corrupted its buffer");
    }
}

void Supervised::finish(RecordSink& sink) {
    intake_.end_run(stopped_at_, sink);
    outages_.end(stopped_at_, false, sink);
    if (outages_.restarts() != 0) {
        record_state(sink);
        provider_.accept({GHARIAL_FAILED, outages_.reason()});
    }
}

/// One that was restarted stays failed, since its data has a hole.
void Supervised::record_state(RecordSink& sink) {
    const auto state = outages_.restarts() != 0 ? apc::ProviderState::failed : provider_.state();
    sink.take_fields(apc::no_provider, record::ProviderState{now(), provider_.number(), state, outages_.reason()});
}

} // namespace gharial::core
