#pragma once

#include "tools/report/tally_context.hpp"
#include "tools/trace/span_finder.hpp"

namespace gharial::tools {

/// Spans, by queue and name; and providers' outages, which are stored as spans.
class SpanTally final : public Sink {
public:
    explicit SpanTally(const TallyContext& context);

    void on_span(const SpanRecord& span) override;
    /// One that has passed the filters. Those with no queue only go to the observer.
    void add_traced(const TraceSpan& span);
    void add_annotated(const AnnotatedSpan& span);

    /// After the session's, which lists the providers.
    void finish(Report& report);

private:
    using Queue = std::pair<std::int32_t, std::int32_t>; ///< the provider, and its number for the queue

    struct Entry {
        SpanFigures figures;
        Distribution durations;
        Distribution waits;
    };

    void add_outage(const SpanRecord& record, Span span);
    void count(Queue queue, const Span& span);
    void tell(Span span) const;

    const TallyContext& context_;
    std::int32_t ftrace_;
    std::map<std::int32_t, std::vector<Outage>> outages_; ///< by provider
    std::map<std::string, std::int32_t, std::less<>> annotated_queues_;
    std::map<std::pair<Queue, std::string>, Entry> spans_;
};

} // namespace gharial::tools
