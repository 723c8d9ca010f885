#pragma once

#include "tools/report/session_tally.hpp"

namespace gharial::tools {

/// Spans, by queue and name; and providers' outages, which are stored as spans.
class SpanTally final : public Sink {
public:
    void on_queue(const QueueRecord& queue) override { queue_names_[{queue.provider, queue.queue}] = queue.name; }
    void on_instance(const InstanceRecord& instance) override;
    void on_span(const SpanRecord& span) override;

    /// After the session's, which lists the providers.
    void finish(const SessionTally& session, Report& report);

private:
    using Queue = std::pair<std::int32_t, std::int32_t>; ///< the provider, and its number for the queue

    std::map<Queue, std::string> queue_names_;
    std::map<std::pair<std::int32_t, std::int32_t>, std::string> instance_names_; ///< by provider and instance
    std::map<std::int32_t, std::vector<Outage>> outages_;                         ///< by provider
    std::map<std::pair<Queue, std::string>, SpanFigures> spans_;
};

} // namespace gharial::tools
