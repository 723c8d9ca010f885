#include "tools/report/span_tally.hpp"

namespace gharial::tools {
namespace {

Span::Kind span_kind_of(TraceSpan::Kind kind) {
    switch (kind) {
    case TraceSpan::Kind::run_queue: return Span::Kind::run_queue;
    case TraceSpan::Kind::interrupt: return Span::Kind::interrupt;
    case TraceSpan::Kind::softirq: return Span::Kind::softirq;
    case TraceSpan::Kind::syscall: return Span::Kind::syscall;
    case TraceSpan::Kind::async_marker: return Span::Kind::async;
    default: return Span::Kind::call;
    }
}

} // namespace

SpanTally::SpanTally(const TallyContext& context)
    : context_(context), ftrace_(context.capture.names().provider_named("ftrace")) {}

void SpanTally::on_span(const SpanRecord& span) {
    const SourceNames& names = context_.capture.names();
    Span named{.kind = span.nested ? Span::Kind::call : Span::Kind::job,
               .provider = names.provider(span.provider),
               .name = span.name,
               .time = span.time,
               .duration = span.duration,
               .task = span.task,
               .instance = span.instance,
               .submitted = span.submitted,
               .id = span.id != 0 ? std::optional(span.id) : std::nullopt,
               .unfinished = span.unfinished};
    if (span.queue == outage_queue) {
        add_outage(span, named);
    } else if (context_.selection.has_span(span)) {
        const std::string queue = names.queue(span.provider, span.queue);
        std::string instance;
        if (span.instance) {
            instance = names.instance(span.provider, *span.instance);
            instance = instance.empty() ? std::to_string(*span.instance) : instance;
        }
        named.queue = queue;
        named.instance_name = instance;
        count({span.provider, span.queue}, named);
    }
}

// It explains missing data, so it stays if any of it is in the chosen time.
void SpanTally::add_outage(const SpanRecord& record, Span span) {
    const TimeSet& times = context_.selection.times();
    if (times.contains(span.time) || times.length_within(span.time, end_of(span.time, span.duration)) != 0) {
        outages_[record.provider].push_back({span.time, span.duration, std::string(span.name), !span.unfinished});
        span.kind = Span::Kind::outage;
        if (context_.wanted.spans) {
            tell(span);
        }
    }
}

void SpanTally::add_traced(const TraceSpan& span) {
    const std::string_view queue = queue_name_of(span.kind);
    if (queue.empty() && !context_.wanted.kernel_spans) {
        return;
    }
    const Span named{.kind = span_kind_of(span.kind),
                     .provider = context_.capture.names().provider(ftrace_),
                     .queue = queue,
                     .name = span.name,
                     .time = span.time,
                     .duration = span.duration.value_or(0),
                     .task = span.task,
                     .cpu = span.cpu,
                     .unfinished = !span.duration};
    // A negative number is none of the provider's own queues.
    queue.empty() ? tell(named) : count({ftrace_, -1 - static_cast<std::int32_t>(span.kind)}, named);
}

void SpanTally::add_annotated(const AnnotatedSpan& span) {
    constexpr std::int32_t no_providers_number = apc::no_provider - 1;
    if (!context_.selection.has_span({.time = span.time, .task = span.task})) {
        return;
    }
    auto queue = annotated_queues_.find(span.queue);
    if (queue == annotated_queues_.end()) {
        queue = annotated_queues_.emplace(span.queue, static_cast<std::int32_t>(annotated_queues_.size())).first;
    }
    const std::string core = span.core ? std::to_string(*span.core) : "";
    count({no_providers_number, queue->second}, {.kind = span.is_on_channel ? Span::Kind::call : Span::Kind::job,
                                                 .provider = annotation_provider,
                                                 .queue = span.queue,
                                                 .name = span.name,
                                                 .time = span.time,
                                                 .duration = span.duration,
                                                 .task = span.task,
                                                 .instance = span.core,
                                                 .instance_name = core,
                                                 .id = span.id,
                                                 .unfinished = span.unfinished,
                                                 .colour = span.colour,
                                                 .dependencies = span.dependencies});
}

void SpanTally::count(Queue queue, const Span& span) {
    const auto [place, is_new] = spans_.try_emplace({queue, std::string(span.name)});
    Entry& entry = place->second;
    SpanFigures& figures = entry.figures;
    if (is_new) {
        figures.provider = span.provider;
        figures.queue = span.queue;
        figures.name = span.name;
    }
    figures.durations.add(span.duration);
    entry.durations.add(span.duration);
    figures.unfinished += span.unfinished ? 1 : 0;
    if (span.submitted) {
        // A damaged capture's times may be anything.
        const auto wait = static_cast<std::int64_t>(static_cast<std::uint64_t>(span.time) - *span.submitted);
        figures.waits.add(wait);
        entry.waits.add(wait);
    }
    if (span.instance) {
        NamedSeries& instance = figures.instances[*span.instance];
        instance.name = span.instance_name;
        instance.series.add(span.duration);
    }
    if (span.task.pid > 0) {
        figures.pids.insert(span.task.pid);
    }
    if (context_.wanted.spans) {
        tell(span);
    }
}

void SpanTally::tell(Span span) const {
    if (span.task.tid > 0) {
        span.thread = context_.ids.thread(span.task, span.time);
    }
    context_.observer.on_span(span);
}

void SpanTally::finish(Report& report) {
    for (auto& [key, entry] : spans_) {
        entry.figures.percentiles = entry.durations.percentiles();
        entry.figures.wait_percentiles = entry.waits.percentiles();
        report.spans.push_back(std::move(entry.figures));
    }
    for (auto& [number, outages] : outages_) {
        for (ProviderFigures& provider : report.providers) {
            if (provider.name == context_.capture.names().provider(number)) {
                provider.outages = outages;
            }
        }
    }
}

} // namespace gharial::tools
