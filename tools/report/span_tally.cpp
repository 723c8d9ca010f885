#include "tools/report/span_tally.hpp"

namespace gharial::tools {

void SpanTally::on_span(const SpanRecord& span) {
    if (span.queue == outage_queue) {
        return;
    }
    SpanFigures& figures = spans_[{{span.provider, span.queue}, std::string(span.name)}];
    figures.durations.add(span.duration);
    if (span.task.pid > 0) {
        figures.pids.insert(span.task.pid);
    }
}

void SpanTally::finish(const SessionTally& session, Report& report) {
    for (auto& [key, figures] : spans_) {
        const auto& [queue, name] = key;
        const auto named = queue_names_.find(queue);
        figures.provider = session.provider_name(queue.first);
        figures.queue = named != queue_names_.end() ? named->second : std::to_string(queue.second);
        figures.name = name;
        report.spans.push_back(std::move(figures));
    }
}

} // namespace gharial::tools
