#pragma once

#include "tools/trace/event_printer.hpp"
#include "tools/trace/event_source.hpp"
#include "tools/trace/trace_threads.hpp"

namespace gharial::tools {

/// Gives sinks a capture's kernel events in time order, with memory that does not grow with their number:
///
///     capture.replay({&processes, &kernel}, Depth::processes);
///     processes.settle();
///     capture.replay({&store, ...}, Depth::everything);
///     TraceReader(capture, store, processes, kernel).read({&sink, ...});
class TraceReader {
public:
    TraceReader(const Capture& capture, const TraceStore& store, const Processes& processes, KernelSymbols& kernel);

    /// Once only.
    void read(const std::vector<TraceSink*>& sinks);

    const Capture& capture() const { return capture_; }
    const EventKinds& kinds() const { return kinds_; }
    const TraceThreads& threads() const { return threads_; }
    KernelNames& names() { return names_; }

    /// These are for after the reading.
    const TraceDamage& damage() const { return damage_; }
    std::map<std::string, std::uint64_t> hits() const; ///< by path
    const std::map<std::int32_t, std::uint64_t>& overruns() const { return overruns_; }
    std::vector<std::string> warnings() const;

private:
    struct Use {
        std::uint64_t hits = 0;
        bool wants_text = false;
        bool has_unknown_string = false;
    };

    std::unique_ptr<EventSource> open(const Lane& lane, TraceDamage& damage);
    void choose_samples();
    void accept(const TraceItem& item);
    bool needs_printer(const TraceEvent& event) const;
    void flush();
    void deliver(TraceItem item, std::optional<std::string_view> printed);

    const Capture& capture_;
    const TraceStore& store_;
    EventKinds kinds_;
    TraceThreads threads_;
    KernelNames names_;
    EventPrinter printer_;
    std::vector<TraceSink*> sinks_;
    std::map<std::int32_t, const EventKind*> sampled_kinds_; ///< by perf key
    std::vector<Use> uses_;                                  ///< by the kind's number

    std::vector<TraceItem> batch_; ///< they wait for the printer
    std::string batch_bytes_;      ///< their views point here, so it never passes its capacity
    std::string text_;

    TraceDamage damage_;
    std::map<std::int32_t, std::uint64_t> overruns_; ///< by CPU
};

} // namespace gharial::tools
