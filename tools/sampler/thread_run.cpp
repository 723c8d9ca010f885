#include "tools/sampler/thread_run.hpp"

#include "tools/sampler/sampler_keys.hpp"

#include <linux/perf_event.h>

#include <algorithm>
#include <utility>

namespace gharial::tools {

Time SamplerPass::time_of(std::uint64_t raw) const {
    constexpr Time earliest = -(Time{1} << 58);
    const auto time = static_cast<Time>(raw - static_cast<std::uint64_t>(index.summary()->start));
    if (time < earliest || time > last_possible) {
        throw Malformed("a time lies far outside the capture");
    }
    return time;
}

ThreadRun::ThreadRun(SamplerPass& pass, Task task, std::uint32_t flags, const gharial_sampler_run& run)
    : pass_(pass), task_(task), flags_(flags), started_(run.started), period_(run.period_ns) {
    if (period_ == 0 || period_ > std::uint64_t{1} << 44U) {
        throw Malformed("a period is impossible");
    }
    const auto& events = pass.index.events();
    const bool is_cpu_time = (flags & GHARIAL_SAMPLER_IS_CPU_TIME) != 0;
    const auto event = events.find(is_cpu_time ? sampler_keys::cpu_ticks : sampler_keys::wall_ticks);
    event_ = event != events.end() ? &event->second : nullptr;
}

std::uint64_t ThreadRun::timed() const {
    if (!first_) {
        return 0;
    }
    return (flags_ & GHARIAL_SAMPLER_IS_CPU_TIME) != 0
               ? last_.totals[GHARIAL_SAMPLER_CPU_NS] - first_->totals[GHARIAL_SAMPLER_CPU_NS]
               : last_.time - first_->time;
}

void ThreadRun::add_readings(const gharial_sampler_run& run, Cursor readings) {
    send_ticks_until(std::numeric_limits<Time>::max());
    const Time written = pass_.time_of(run.written);
    while (!readings.empty()) {
        const auto reading = readings.raw<gharial_sampler_reading>();
        const bool has_grown = std::equal(
            std::begin(reading.totals), std::end(reading.totals), last_.totals,
            [](std::uint64_t now, std::uint64_t before) { return now >= before && now < std::uint64_t{1} << 60U; });
        if (!has_grown || reading.time < std::max(started_, last_.time) || reading.time > run.written) {
            throw Malformed("a reading is out of order");
        }
        add_reading(reading, pass_.time_of(reading.time));
    }
    written_ = std::max(written_, written);
    pass_.latest = std::max(pass_.latest, written);
}

// What came before the first reading, or before the capture, is no part of it.
void ThreadRun::add_reading(const gharial_sampler_reading& reading, Time time) {
    if (!first_ || time < 0) {
        first_ = last_ = reading;
        cpu_at_tick_ = reading.totals[GHARIAL_SAMPLER_CPU_NS];
    } else if (reading.address != 0) {
        add_tick(reading, time);
    }
    const int totals =
        (flags_ & GHARIAL_SAMPLER_HAS_ALLOCATIONS) != 0 ? GHARIAL_SAMPLER_TOTALS : GHARIAL_SAMPLER_ALLOCATIONS;
    for (int total = 0; total < totals && time >= 0; ++total) {
        pass_.sinks.send(&Sink::on_value, ValuePlace{time, sampler_keys::counter(total), 0, task_.tid},
                         Number(static_cast<std::int64_t>(reading.totals[total] - last_.totals[total])));
    }
    last_ = reading;
}

void ThreadRun::add_tick(const gharial_sampler_reading& reading, Time time) {
    constexpr std::uint64_t most_cpus = 1U << 16U;
    Tick tick{time, reading.address, static_cast<std::int32_t>(reading.cpu < most_cpus ? reading.cpu : 0), period_};
    ++ticks_;
    if ((flags_ & GHARIAL_SAMPLER_IS_CPU_TIME) != 0) {
        const std::uint64_t used = reading.totals[GHARIAL_SAMPLER_CPU_NS];
        tick.period = used - std::exchange(cpu_at_tick_, used);
    } else {
        // A thread that could take no signal has not moved, so a wall profile owes it those ticks here.
        const std::uint64_t due = (reading.time - first_->time) / period_;
        tick.missed = std::min(due > samples_ ? due - samples_ - 1 : 0, pass_.fill_ins_left);
        pass_.fill_ins_left -= tick.missed;
        samples_ += 1 + tick.missed;
    }
    if (event_ != nullptr) {
        waiting_ticks_.push_back(tick);
    }
}

void ThreadRun::send_ticks_until(Time time) {
    for (; !waiting_ticks_.empty() && waiting_ticks_.front().time <= time; waiting_ticks_.pop_front()) {
        send_tick(waiting_ticks_.front());
    }
}

void ThreadRun::send_tick(const Tick& tick) {
    const auto function_at = [&](std::uint64_t address) { return pass_.names.function(task_.pid, tick.time, address); };
    const auto callers = std::span(calls_).last(std::min<std::size_t>(calls_.size(), event_->max_stack));
    const auto interrupted = function_at(tick.address);
    const auto own_call = std::find_if(callers.rbegin(), callers.rend(), [&](const Call& call) {
        return interrupted && function_at(call.function) == interrupted;
    });
    // In the code of a caller, the innermost call is one that was inlined there.
    const bool is_inlined = own_call != callers.rend() && own_call != callers.rbegin();
    chain_ = {PERF_CONTEXT_USER, is_inlined ? callers.back().function : tick.address};
    for (auto call = callers.rbegin() + (own_call != callers.rend() ? 1 : 0); call != callers.rend(); ++call) {
        chain_.push_back(call->function + 1); // as a return address, which lies after its call
    }
    for (std::uint64_t left = tick.missed + 1; left-- > 0;) {
        pass_.sinks.send(&Sink::on_sample, Sample{.event = event_,
                                                  .time = tick.time - static_cast<Time>(left * period_),
                                                  .task = task_,
                                                  .cpu = tick.cpu,
                                                  .mode = PERF_RECORD_MISC_USER,
                                                  .ip = chain_[1],
                                                  .period = tick.period,
                                                  .callchain = chain_});
    }
}

void ThreadRun::add_calls(std::uint32_t number, Cursor payload) {
    constexpr std::uint64_t low_mask = (std::uint64_t{1} << GHARIAL_SAMPLER_LOW_BITS) - 1;
    constexpr std::uint64_t address_mask = (std::uint64_t{1} << GHARIAL_SAMPLER_ADDRESS_BITS) - 1;
    constexpr std::size_t deepest = std::size_t{1} << 20U;
    const auto heading = payload.raw<gharial_sampler_calls>();
    const Time from = pass_.time_of(heading.from.time);
    const Time to = pass_.time_of(heading.to.time);
    if (to < from || heading.to.counter < heading.from.counter) {
        throw Malformed("a clock runs backwards");
    }
    if (std::exchange(next_number_, number + 1).value_or(number) != number) {
        ++pass_.call_gaps;
        end_calls_above(0, call_time_, true);
    }
    const auto counted = static_cast<double>(std::max<std::uint64_t>(heading.to.counter - heading.from.counter, 1));
    const auto length = static_cast<double>(to - from);
    for (std::uint64_t mark = heading.mark; !payload.empty();) {
        const std::uint64_t slot = payload.u64();
        if ((slot & GHARIAL_SAMPLER_MARK) != 0) {
            mark = slot;
            continue;
        }
        const std::uint64_t counter =
            (mark & ~GHARIAL_SAMPLER_MARK & ~low_mask) | (slot >> GHARIAL_SAMPLER_ADDRESS_BITS & low_mask);
        const auto passed = static_cast<double>(static_cast<std::int64_t>(counter - heading.from.counter));
        call_time_ = std::max(call_time_, from + static_cast<Time>(std::clamp(passed / counted, 0.0, 1.0) * length));
        send_ticks_until(call_time_);
        if ((slot & GHARIAL_SAMPLER_RETURN) != 0) {
            add_return(slot & address_mask);
        } else if (calls_.size() < deepest) {
            calls_.push_back({call_time_, slot & address_mask});
        }
    }
    pass_.latest = std::max(pass_.latest, call_time_);
}

// One whose call came before the start is left out. Calls above its own were left by longjmp.
void ThreadRun::add_return(std::uint64_t function) {
    constexpr std::size_t furthest = 4096;
    for (std::size_t depth = calls_.size(); depth > 0 && calls_.size() - depth < furthest; --depth) {
        if (calls_[depth - 1].function == function) {
            end_calls_above(depth, call_time_, true);
            end_calls_above(depth - 1, call_time_, false);
            return;
        }
    }
}

void ThreadRun::end_calls_above(std::size_t depth, Time time, bool unfinished) {
    for (; calls_.size() > depth; calls_.pop_back()) {
        const Call& call = calls_.back();
        if (time > 0) {
            pass_.sinks.send(&Sink::on_span, SpanRecord{.provider = sampler_keys::provider,
                                                        .queue = sampler_keys::call_queue,
                                                        .time = call.time,
                                                        .duration = time - call.time,
                                                        .task = task_,
                                                        .name = pass_.names.name(task_.pid, call.time, call.function),
                                                        .unfinished = unfinished,
                                                        .nested = true});
        }
    }
}

void ThreadRun::finish() {
    send_ticks_until(std::numeric_limits<Time>::max());
    end_calls_above(0, std::max(call_time_, written_), true);
}

} // namespace gharial::tools
