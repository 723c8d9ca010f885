#pragma once

#include "tools/capture/capture.hpp"
#include "tools/report/report.hpp"

namespace gharial::tools {

/// How many samples each perf event gave.
class EventTally final : public Sink {
public:
    explicit EventTally(const Capture& capture) : capture_(capture) {}

    void on_sample(const Sample& sample) override { ++counts_[sample.event->key]; }

    void finish(Report& report) const;

    std::string event_name(const PerfEvent& event) const;

private:
    std::string tracepoint_name(const PerfEvent& event) const;

    const Capture& capture_;
    std::map<std::int32_t, std::uint64_t> counts_;
};

} // namespace gharial::tools
