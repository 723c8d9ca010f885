#pragma once

#include "core/base/console.hpp"
#include "tools/capture/sample_values.hpp"
#include "tools/live/live_trace.hpp"

namespace gharial::tools {

/// A capture's XML, which comes before its frames.
struct LiveDocuments {
    void take(std::string_view name, std::string_view text);
    /// Throws Error.
    Manifest manifest() const { return parse_manifest(captured, events); }

    std::string captured;
    std::string events;
};

/// The present state of a capture that is arriving. Nothing in it grows with time.
class LiveCapture {
public:
    LiveCapture(Manifest manifest, std::size_t most_tasks, core::Console& console);

    /// Before the first frame: `sink`, unless it is null, gets every record too.
    void share_with(Sink* sink);
    /// Throws Error.
    void take(std::string_view frame);
    /// Call it several times a second, and with `is_last` after the last frame.
    void catch_up(bool is_last = false);
    /// Says each text once.
    void warn(const std::vector<std::string>& texts);

    const Capture& capture() const { return capture_; }
    const LiveHealth& health() const { return health_; }
    const TaskNames& names() const { return names_; }
    const LiveCounters& counters() const { return counters_; }
    void begin_interval() { counters_.begin_interval(); }

private:
    core::Console& console_;
    Capture capture_;
    LiveHealth health_;
    TaskNames names_;
    LiveCounters counters_;
    SampleValues sampled_{capture_, counters_};
    LiveTrace trace_{capture_, counters_};
    std::optional<FrameStream> frames_;
    std::uint64_t next_sweep_ = 0;
    std::set<std::string> said_;
};

} // namespace gharial::tools
