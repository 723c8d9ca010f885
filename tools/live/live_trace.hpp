#pragma once

#include "tools/live/live_counters.hpp"

namespace gharial::tools {

/// The counters that follow from ftrace's events. The reader takes each stretch of the streams as a whole trace.
class LiveTrace final : public Sink {
public:
    LiveTrace(const Capture& capture, LiveCounters& counters) : capture_(capture), counters_(counters) {}

    /// Reads the whole pages and lines that have come.
    void catch_up();
    std::vector<std::string> take_warnings() { return std::exchange(warnings_, {}); }

    void on_stream_data(std::int32_t stream, std::string_view bytes) override;
    void on_stream_closed(std::int32_t stream) override { open_.erase(stream); }

private:
    struct Stream {
        std::string greeting;
        std::optional<std::size_t> lane;
    };
    struct Unread {
        bool has_pages;
        std::string bytes;
    };

    const Capture& capture_;
    LiveCounters& counters_;
    std::map<std::int32_t, Stream> open_;
    std::vector<Unread> lanes_; ///< in the order of their opening, which gives their CPUs
    std::size_t fresh_bytes_ = 0;
    std::vector<std::string> warnings_;
};

} // namespace gharial::tools
