#pragma once

#include "tools/capture/sample_values.hpp"
#include "tools/report/derived_counters.hpp"
#include "tools/report/frequency_tally.hpp"

namespace gharial::tools {

/// The figures of each counter, whether its values were polled, came with perf samples, or follow from a formula.
class CounterTally final : public Sink {
public:
    CounterTally(const TallyContext& context, FrequencyTally& frequencies);

    void on_value(const ValuePlace& place, const Number& value) override;
    void on_gap(const ValuePlace& place) override;
    void on_sample(const Sample& sample) override { sampled_.on_sample(sample); }
    void on_estimated(std::int32_t key) override;

    /// For a counter that only the capture's data declares. Returns its key.
    std::int32_t declare(CounterLabel label, std::string provider);

    void finish(Report& report);

private:
    void count(const ValuePlace& place, const std::optional<Number>& value);
    void add_overall_values();

    const TallyContext& context_;
    FrequencyTally& frequencies_;
    std::set<std::int32_t> frequency_keys_;
    SampleValues sampled_;
    std::map<std::int32_t, CounterFigures> counters_;
    DerivedCounters derived_;
    std::uint64_t undeclared_values_ = 0;
};

} // namespace gharial::tools
