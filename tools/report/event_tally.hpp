#pragma once

#include "tools/report/selection.hpp"

namespace gharial::tools {

/// How many samples each perf event gave.
class EventTally final : public Sink {
public:
    EventTally(const Capture& capture, const Selection& selection) : capture_(capture), selection_(selection) {}

    void on_sample(const Sample& sample) override {
        if (selection_.has(sample.time, sample.cpu, sample.task)) {
            ++counts_[sample.event->key];
        }
    }

    void finish(Report& report) const;

    std::string event_name(const PerfEvent& event) const;

private:
    std::string tracepoint_name(const PerfEvent& event) const;

    const Capture& capture_;
    const Selection& selection_;
    std::map<std::int32_t, std::uint64_t> counts_;
};

} // namespace gharial::tools
