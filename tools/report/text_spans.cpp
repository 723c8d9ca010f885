#include "tools/report/quantity.hpp"
#include "tools/report/text_sections.hpp"

namespace gharial::tools {
namespace {

using SpanRows = std::span<const SpanFigures* const>;

void add_span_totals(SpanRows spans, TextPage& page) {
    const SpanRows rows = spans.first(page.shown(spans.size()));
    std::vector<TextTable::Column> columns{{"Queue", text_column},   {"Span", text_column},  {"Count", number_column},
                                           {"Total", number_column}, {"Min", number_column}, {"Max", number_column}};
    if (std::any_of(rows.begin(), rows.end(),
                    [](const SpanFigures* span) { return span->waits.values + span->unfinished != 0; })) {
        columns.insert(columns.end(), {{"Mean wait", number_column}, {"Unfinished", number_column}});
    }
    TextTable table(columns);
    for (const SpanFigures* span : rows) {
        table.add({span->queue, span->name, std::to_string(span->durations.values),
                   duration_text(as_real(span->durations.sum)), duration_text(as_real(span->durations.min)),
                   duration_text(as_real(span->durations.max)),
                   span->waits.values != 0 ? duration_text(span->waits.mean()) : "",
                   span->unfinished != 0 ? std::to_string(span->unfinished) : ""});
    }
    page.add_table("Spans", table, rows.size(), spans.size());
}

void add_span_percentiles(SpanRows spans, TextPage& page) {
    TextTable table({{"Queue", text_column},
                     {"Span", text_column},
                     {"p50", number_column},
                     {"p90", number_column},
                     {"p95", number_column},
                     {"p99", number_column}});
    const SpanRows rows = spans.first(page.shown(spans.size()));
    for (const SpanFigures* span : rows) {
        const Percentiles& times = span->percentiles;
        table.add({span->queue, span->name, duration_text(times.p50), duration_text(times.p90),
                   duration_text(times.p95), duration_text(times.p99)});
    }
    page.add_table("Span percentiles", table, rows.size(), spans.size());
}

} // namespace

void add_spans_text(const Report& report, TextPage& page) {
    std::vector<const SpanFigures*> spans;
    spans.reserve(report.spans.size());
    for (const SpanFigures& span : report.spans) {
        spans.push_back(&span);
    }
    std::stable_sort(spans.begin(), spans.end(), [](const SpanFigures* a, const SpanFigures* b) {
        return as_real(a->durations.sum) > as_real(b->durations.sum);
    });
    add_span_totals(spans, page);
    std::erase_if(spans, [](const SpanFigures* span) { return span->durations.values < 2; });
    add_span_percentiles(spans, page);
}

} // namespace gharial::tools
