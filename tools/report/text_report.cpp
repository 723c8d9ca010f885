#include "tools/report/text_report.hpp"

#include "tools/report/text_sections.hpp"

namespace gharial::tools {

std::string text_report(const Report& report, const TextLayout& layout) {
    TextPage page(layout);
    add_overview_text(report, page);
    add_profile_text(report, page);
    add_off_cpu_text(report, page);
    add_kernel_events_text(report, page);
    add_counters_text(report, page);
    add_frequencies_text(report, page);
    add_spans_text(report, page);
    add_markers_text(report, page);
    add_providers_text(report, page);
    add_messages_text(report, page);
    return page.text();
}

} // namespace gharial::tools
