#pragma once

#include "tools/report/text_page.hpp"

namespace gharial::tools {

// The parts of the text report, in their order.

void add_overview_text(const Report& report, TextPage& page);
void add_profile_text(const Report& report, TextPage& page);
void add_off_cpu_text(const Report& report, TextPage& page);
void add_kernel_events_text(const Report& report, TextPage& page);
void add_counters_text(const Report& report, TextPage& page);
void add_frequencies_text(const Report& report, TextPage& page);
void add_spans_text(const Report& report, TextPage& page);
void add_markers_text(const Report& report, TextPage& page);
void add_providers_text(const Report& report, TextPage& page);
void add_messages_text(const Report& report, TextPage& page);

} // namespace gharial::tools
