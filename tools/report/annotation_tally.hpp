#pragma once

#include "tools/report/counter_tally.hpp"
#include "tools/report/span_tally.hpp"

namespace gharial::tools {

/// Markers and images. Annotations' spans and counters join the others.
class AnnotationTally final : public AnnotationSink {
public:
    AnnotationTally(const TallyContext& context, CounterTally& counters, SpanTally& spans)
        : context_(context), counters_(counters), spans_(spans) {}

    void on_annotated_span(const AnnotatedSpan& span) override { spans_.add_annotated(span); }
    void on_marker(const Marker& marker) override;
    std::int32_t on_annotated_counter(const CounterLabel& label) override {
        return counters_.declare(label, std::string(annotation_provider));
    }
    void on_annotated_value(const ValuePlace& place, std::int64_t value) override { counters_.on_value(place, value); }

    void finish(Report& report);

private:
    const TallyContext& context_;
    CounterTally& counters_;
    SpanTally& spans_;
    std::map<std::string, MarkerFigures, std::less<>> markers_; ///< by text, which the figures get at the end
    std::vector<ImageFigures> images_;
};

} // namespace gharial::tools
