#include <gharial/pmu/names.hpp>
#include <gharial/pmu/slots.hpp>

namespace gharial::pmu {

bool is_slot(std::string_view suffix) {
    return suffix.size() > 3 && same_name(suffix.substr(0, 3), "cnt") &&
           suffix.find_first_not_of("0123456789", 3) == std::string_view::npos;
}

std::string with_counter_set(const EventsXml& xml, const std::string& id, int count) {
    std::string text = xml.text();
    return text.insert(text.find('\n') + 1,
                       "<counter_set name=\"" + id + "_cnt\" count=\"" + std::to_string(count) + "\"/>\n");
}

} // namespace gharial::pmu
