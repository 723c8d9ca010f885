#pragma once

// The figures of one capture, apart from how they are shown. docs/report.md says what each means.

#include "tools/capture/decoder.hpp"
#include "tools/capture/manifest.hpp"
#include "tools/report/distribution.hpp"
#include "tools/report/filters.hpp"
#include "tools/report/series.hpp"
#include "tools/report/trend.hpp"
#include "tools/report/wait_reason.hpp"
#include "tools/symbols/symbol_source.hpp"

#include <map>
#include <optional>
#include <set>
#include <vector>

namespace gharial::tools {

struct FunctionFigures {
    std::string name;
    std::string binary;
    std::uint64_t self = 0;
    std::uint64_t total = 0;
};

struct LineFigures {
    std::string file;
    int line = 0;
    std::string function;
    std::uint64_t self = 0;
};

/// Samples whose stacks lack their outer frames, by cause.
struct ShortStacks {
    std::uint64_t depth_limit = 0;
    std::uint64_t stack_copy = 0;
    std::uint64_t no_rule = 0;

    std::uint64_t cut() const { return depth_limit + stack_copy; }
};

struct WaitingFunction {
    std::string name;
    std::string binary;
    std::uint64_t self = 0;
    WaitTimes times;
};

struct WaitingStack {
    struct Frame {
        std::string name;
        bool inlined = false;
        bool in_kernel = false;
    };

    std::vector<Frame> frames; ///< innermost first
    WaitTimes times;
};

struct OffCpuFigures {
    WaitTimes times;
    std::vector<WaitingFunction> functions; ///< these two have the longest first
    std::vector<WaitingStack> stacks;
};

struct AuxFigures {
    std::uint64_t bytes = 0;
    std::uint64_t records = 0;
    std::uint64_t truncated = 0;
};

struct ThreadFigures {
    Task task;
    std::string name;
    std::uint64_t samples = 0;
    std::uint64_t context_switches = 0;
    WaitTimes off_cpu;
};

struct NamedSeries {
    std::string name;
    Series series;
};

struct CounterFigures {
    std::int32_t key = 0;
    CounterLabel label;
    std::string provider;
    Series series;
    Trend trend; ///< its time 0 is FilterFigures::from
    std::uint64_t gaps = 0;
    Time first = 0; ///< these two mean nothing without values
    Time last = 0;
    bool multiplexed = false;
    bool estimated = false;
    std::map<std::int32_t, NamedSeries> instances;
    std::map<std::int32_t, NamedSeries> tasks;
};

using LossCounts = std::map<std::string, std::uint64_t>; ///< by cause

/// A time for which a provider was down.
struct Outage {
    Time time = 0;
    std::int64_t duration = 0;
    std::string cause;
    bool restarted = false;
};

struct ProviderFigures {
    std::string name;
    std::string version;
    apc::ProviderState state = apc::ProviderState::ok;
    std::string reason;
    bool isolated = false;
    double rate = 0;
    std::uint64_t lost = 0;
    LossCounts lost_by_cause;
    std::uint64_t powered_off_ns = 0;
    std::uint64_t clock_snapshots = 0;
    std::vector<Outage> outages;
};

struct SpanFigures {
    std::string provider;
    std::string queue;
    std::string name;
    Series durations;
    Series waits; ///< in the queue, of those that say when they were submitted
    Percentiles percentiles;
    Percentiles wait_percentiles;
    std::uint64_t unfinished = 0;
    std::map<std::int32_t, NamedSeries> instances; ///< durations, by what ran them
    std::set<std::int32_t> pids;
};

struct MarkerFigures {
    std::string text;
    std::uint64_t count = 0;
    Time first = 0;
    Time last = 0;
};

struct ImageFigures {
    Time time = 0;
    Task task;
    std::string text;
    std::string_view format;
    std::uint64_t bytes = 0;
};

struct RunQueueFigures {
    Task task; ///< the pid is -1 if it is unknown
    std::string name;
    Series waits;
    Time longest_at = 0;
};

struct InterruptFigures {
    bool is_soft = false;
    std::optional<std::int64_t> number;
    std::string name;
    Series durations;
};

struct SyscallFigures {
    std::string name;
    std::uint64_t calls = 0;
    std::uint64_t errors = 0;
    Series durations; ///< of those that were seen to return
};

/// What the kernel's events say. Each list has the longest total first.
struct TraceFigures {
    std::map<std::int32_t, std::uint64_t> overruns; ///< by CPU
    std::uint64_t bad_pages = 0;
    std::uint64_t bad_lines = 0;
    std::uint64_t bad_records = 0;
    std::uint64_t unknown_records = 0;
    std::vector<RunQueueFigures> run_queue;
    std::vector<InterruptFigures> interrupts;
    std::vector<SyscallFigures> syscalls;
};

/// How long the CPUs of one cluster spent at each frequency. Times are means over those CPUs.
struct ClusterFrequencies {
    std::string name;
    std::vector<std::int32_t> cpus;
    std::map<std::uint64_t, std::uint64_t> times; ///< by Hz
    std::uint64_t unknown = 0;                    ///< before the first value, and in gaps

    std::uint64_t known() const;
    double mean_hertz() const;
};

/// What the filters chose.
struct FilterFigures {
    Filters given;
    Time from = 0; ///< these two enclose all of the chosen time
    Time to = 0;
    Time duration = 0; ///< less than that with gaps between spans
};

struct Note {
    std::string provider; ///< empty: the host
    std::string text;
};

struct Report {
    std::optional<Damage> damage; ///< nothing: the capture is complete
    Time duration = 0;            ///< of the whole capture
    std::optional<FilterFigures> filter;
    std::string uname;
    std::vector<std::string> command;
    std::optional<EndRecord> end;
    std::optional<Moment> dump;

    std::vector<std::string> sampled_events; ///< whose samples the profile is
    std::uint64_t samples = 0;
    std::map<std::string, std::uint64_t> samples_by_event;
    std::map<std::string, std::uint64_t> events;
    std::vector<FunctionFigures> functions; ///< the hottest first
    std::vector<ThreadFigures> threads;     ///< the busiest first
    std::vector<FunctionFigures> inlined;
    std::vector<LineFigures> lines;
    ShortStacks short_stacks;
    std::map<std::string, SymbolSource> symbol_sources; ///< by path
    std::optional<OffCpuFigures> off_cpu;
    AuxFigures aux;
    TraceFigures trace;

    std::vector<CounterFigures> counters; ///< by name
    std::map<std::string, std::string> refused;
    std::vector<SpanFigures> spans;
    std::vector<MarkerFigures> markers; ///< the commonest first
    std::vector<ImageFigures> images;   ///< in time order
    std::vector<ClusterFrequencies> frequencies;

    std::vector<ProviderFigures> providers;
    std::uint64_t lost = 0;
    LossCounts lost_by_cause;
    std::vector<Note> notes;
    std::vector<std::string> warnings;

    /// The time that the figures cover.
    Time chosen_duration() const { return filter ? filter->duration : duration; }
};

} // namespace gharial::tools
