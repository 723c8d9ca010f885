#pragma once

// gatord's slots: counters `<id>_cnt<n>` whose event the user chooses.

#include <gharial/events_xml.hpp>

namespace gharial::pmu {

/// Whether what follows `<id>_` names a slot.
bool is_slot(std::string_view suffix);

/// The document, with `count` slots declared at its top. `id` holds only letters, digits and `_`.
std::string with_counter_set(const EventsXml& xml, const std::string& id, int count);

} // namespace gharial::pmu
