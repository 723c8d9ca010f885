#include "tools/report/span_tally.hpp"

namespace gharial::tools {

void SpanTally::on_instance(const InstanceRecord& instance) {
    if (instance.key == 0) {
        instance_names_[{instance.provider, instance.instance}] = instance.name;
    }
}

void SpanTally::on_span(const SpanRecord& span) {
    if (span.queue == outage_queue) {
        outages_[span.provider].push_back({span.time, span.duration, std::string(span.name), !span.unfinished});
        return;
    }
    SpanFigures& figures = spans_[{{span.provider, span.queue}, std::string(span.name)}];
    figures.durations.add(span.duration);
    figures.unfinished += span.unfinished ? 1 : 0;
    if (span.submitted) {
        // A damaged capture's times may be anything.
        figures.waits.add(static_cast<std::int64_t>(static_cast<std::uint64_t>(span.time) - *span.submitted));
    }
    if (span.instance) {
        figures.instances[*span.instance].series.add(span.duration);
    }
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
        for (auto& [number, instance] : figures.instances) {
            const auto known = instance_names_.find({queue.first, number});
            instance.name = known != instance_names_.end() ? known->second : std::to_string(number);
        }
        report.spans.push_back(std::move(figures));
    }
    for (auto& [number, outages] : outages_) {
        for (ProviderFigures& provider : report.providers) {
            if (provider.name == session.provider_name(number)) {
                provider.outages = outages;
            }
        }
    }
}

} // namespace gharial::tools
