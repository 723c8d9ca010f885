#pragma once

#include "tools/capture/sample_values.hpp"
#include "tools/process/processes.hpp"
#include "tools/report/derived_counters.hpp"
#include "tools/report/session_tally.hpp"

namespace gharial::tools {

/// The figures of each counter, whether its values were polled, came with perf samples, or follow from a formula.
class CounterTally final : public Sink {
public:
    explicit CounterTally(const Capture& capture);

    void on_value(const ValuePlace& place, const Number& value) override;
    void on_gap(const ValuePlace& place) override;
    void on_sample(const Sample& sample) override { sampled_.on_sample(sample); }
    void on_instance(const InstanceRecord& instance) override;
    void on_estimated(std::int32_t key) override;

    /// For a counter that only the capture's data declares. Returns its key.
    std::int32_t declare(CounterLabel label, std::string provider);

    void finish(const SessionTally& session, const Processes& processes, Report& report);

private:
    void count(const ValuePlace& place, const std::optional<Number>& value);
    void add_overall_values();
    std::string instance_name(std::int32_t provider, std::int32_t key, std::int32_t instance) const;

    const CaptureIndex& index_;
    SampleValues sampled_;
    std::map<std::int32_t, CounterFigures> counters_;
    DerivedCounters derived_;
    std::map<std::tuple<std::int32_t, std::int32_t, std::int32_t>, std::string> instance_names_;
    std::uint64_t undeclared_values_ = 0;
};

} // namespace gharial::tools
