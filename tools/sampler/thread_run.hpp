#pragma once

#include "tools/sampler/call_names.hpp"
#include "tools/sampler/record_splitter.hpp"

#include <deque>

namespace gharial::tools {

/// What the runs of one pass share.
struct SamplerPass {
    const CaptureIndex& index;
    const Sinks& sinks;
    CallNames names;
    Time last_possible = 0;

    Time latest = 0;
    std::uint64_t call_gaps = 0;
    std::uint64_t fill_ins_left = 50'000'000; ///< a few bytes could otherwise ask for any number

    /// On the capture's clock. Throws Malformed if it cannot be right.
    Time time_of(std::uint64_t raw) const;
};

/// One thread from a start to its stop: its readings become values and samples, and its calls spans.
class ThreadRun {
public:
    ThreadRun(SamplerPass& pass, Task task, std::uint32_t flags, const gharial_sampler_run& run);

    void add_readings(const gharial_sampler_run& run, Cursor readings);
    void add_calls(std::uint32_t number, Cursor payload);
    /// The calls that are still open end here, unfinished.
    void finish();

    std::uint64_t started() const { return started_; }
    std::uint32_t flags() const { return flags_; }
    std::uint64_t period() const { return period_; }
    std::uint64_t ticks() const { return ticks_; }
    /// The nanoseconds of the mode's time in which those came.
    std::uint64_t timed() const;

private:
    struct Tick {
        Time time = 0;
        std::uint64_t address = 0;
        std::int32_t cpu = 0;
        std::uint64_t period = 0;
        std::uint64_t missed = 0; ///< those before it that the thread was in no state to take
    };
    struct Call {
        Time time = 0;
        std::uint64_t function = 0;
    };

    void add_reading(const gharial_sampler_reading& reading, Time time);
    void add_tick(const gharial_sampler_reading& reading, Time time);
    void send_ticks_until(Time time);
    void send_tick(const Tick& tick);
    void add_return(std::uint64_t function);
    void end_calls_above(std::size_t depth, Time time, bool unfinished);

    SamplerPass& pass_;
    Task task_;
    std::uint32_t flags_;
    std::uint64_t started_;
    std::uint64_t period_;
    const PerfEvent* event_ = nullptr; ///< null if the capture has a profile of its own

    std::optional<gharial_sampler_reading> first_;
    gharial_sampler_reading last_{};
    std::uint64_t ticks_ = 0;
    std::uint64_t samples_ = 0;
    std::uint64_t cpu_at_tick_ = 0;
    std::deque<Tick> waiting_ticks_; ///< for the calls before them, which are their stacks

    std::vector<Call> calls_;
    std::optional<std::uint32_t> next_number_;
    Time call_time_ = 0;
    Time written_ = 0;
    std::vector<std::uint64_t> chain_;
};

} // namespace gharial::tools
