#pragma once

#include "tools/capture/capture.hpp"

namespace gharial::tools {

/// The counter values that come with perf's samples.
class SampleValues final : public Sink {
public:
    /// `values` gets on_value.
    SampleValues(const Capture& capture, Sink& values)
        : index_(capture.index()), counters_(capture.manifest().counters), values_(values) {}

    void on_sample(const Sample& sample) override;

    /// Once none of its samples can still come.
    void forget_thread(std::int32_t tid);

private:
    std::optional<std::int64_t> argument_of(const Sample& sample) const;
    void add_increase(const Sample& sample, std::int32_t key, std::uint64_t increase);
    /// False if the sample is of anything else.
    bool add_frequency_change(const Sample& sample);

    const CaptureIndex& index_;
    const std::map<std::int32_t, CounterLabel>& counters_;
    Sink& values_;
    std::map<std::pair<std::int32_t, std::uint64_t>, std::uint64_t> last_totals_; ///< by thread and perf id
};

} // namespace gharial::tools
