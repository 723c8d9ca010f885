#pragma once

#include "tools/report/tally_context.hpp"

namespace gharial::tools {

/// The time at each frequency. A CPU's values come from its cluster's counter, or else from ftrace's counter, or else
/// from the events themselves.
class FrequencyTally final : public TraceSink {
public:
    explicit FrequencyTally(const TallyContext& context) : context_(context) {}

    /// Every value and gap of a frequency counter, whatever the filters: one from before their time holds into it.
    void add(const ValuePlace& place, const CounterLabel& label, const std::optional<Number>& value);
    void on_trace_event(const TraceEvent& event) override;

    /// After the report's duration is known.
    void finish(Report& report);

private:
    enum class Source : std::uint8_t { cluster_counter, ftrace_counter, events }; ///< the best first

    struct Change {
        Time time;
        std::uint64_t hertz; ///< 0: unknown
    };
    struct History {
        std::string cluster;
        std::vector<Change> changes;
    };

    void add_times(History& history, Time end, ClusterFrequencies& sums) const;

    const TallyContext& context_;
    std::map<std::int32_t, std::map<Source, History>> cpus_;
};

} // namespace gharial::tools
