#include "core/gatord/prints.hpp"

#include "core/apc/documents.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/capture/outlook.hpp"
#include "core/gatord/permission.hpp"
#include "core/input/xml.hpp"
#include "core/query/table.hpp"

#include <gharial/parse.hpp>

namespace gharial::core {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::vector<std::string> event_row(std::string name, const XmlElement& event, bool is_detailed) {
    std::vector<std::string> labels{event.value("title"), event.value("name")};
    std::erase(labels, "");
    std::string what = join(labels, ": ");
    if (is_detailed && !event.value("description").empty()) {
        what += ". " + event.value("description");
    }
    return {std::move(name), std::move(what)};
}

/// The events that need a slot are listed once, under the first.
std::string category_text(const Registry& registry, const XmlElement& category, bool is_detailed) {
    const auto is_offered = [&](const std::string& name) {
        const CounterInfo* counter = registry.catalog().find(name);
        return counter != nullptr && registry.why_unavailable(*counter).empty();
    };
    const std::string set = category.value("counter_set");
    int slots = 0;
    while (is_offered(formatted("{}{}", set, slots))) {
        ++slots;
    }
    Rows rows;
    bool uses_slots = false;
    for (const XmlElement& event : category.children) {
        if (is_offered(event.value("counter"))) {
            rows.push_back(event_row(event.value("counter"), event, is_detailed));
        } else if (event.name == "event" && slots > 0 && !event.find("counter") && event.find("event")) {
            const std::uint64_t code = to_unsigned(event.value("event"), 16).value_or(0);
            rows.push_back(event_row(formatted("{}0:{:#x}", set, code), event, is_detailed));
            uses_slots = true;
        }
    }
    const std::string range = uses_slots ? formatted(" (slots {0}0 to {0}{1})", set, slots - 1) : "";
    return rows.empty() ? ""
                        : formatted("{}:\n{}\n", printable(category.value("name") + range), table_text(rows, "  "));
}

std::string counters_text(const Registry& registry, const XmlElement& events, bool is_detailed) {
    std::string text = "Counters for --counters\n\n";
    for (const XmlElement& element : events.children) {
        if (element.name == "category") {
            text += category_text(registry, element, is_detailed);
        } else if (element.name == "spe") {
            text += formatted("SPE, for --spe:\n  {}\n\n", printable(element.value("id")));
        }
    }
    return text;
}

std::string workflows_text(const Registry& registry, const XmlElement& events) {
    std::set<std::string> groups;
    for (const CounterInfo& counter : registry.catalog().counters()) {
        for (const auto& [name, value] : counter.attributes) {
            const bool has_groups = name == "metric_groups" && registry.why_unavailable(counter).empty();
            for (std::string_view rest = value; has_groups && !rest.empty();) {
                groups.emplace(take_until(rest, ','));
            }
        }
    }
    const auto state = [](bool is_here) { return is_here ? "available" : "not on this machine"; };
    return formatted(
        "Workflows for --workflow\n{}\nGroups for --metric-group\n  {}\n",
        table_text({{"topdown", state(groups.contains("workflow_topdown_basic")), "where the CPU's issue slots go"},
                    {"spe", state(offers_spe(events)), "samples of single operations, with their latencies"}},
                   "  "),
        groups.empty() ? "none on this machine" : printable(join({groups.begin(), groups.end()}, " ")));
}

} // namespace

std::string printed_documents(const std::set<Printable>& prints, const Environment& environment, Session session,
                              Notes& notes) {
    session.counters.reset();
    session.metric_groups.clear();
    const Registry registry(environment, session, notes);
    const CaptureInfo info = foresee_capture(registry, session, notes);
    const XmlElement events = parse_xml(info.events_xml, "events.xml");
    std::string text;
    for (const Printable document : prints) {
        switch (document) {
        case Printable::events_xml: text += info.events_xml; break;
        case Printable::counters_xml: text += counters_xml(info); break;
        case Printable::defaults_xml: text += configuration_xml(info); break;
        case Printable::counters: text += counters_text(registry, events, false); break;
        case Printable::detailed_counters: text += counters_text(registry, events, true); break;
        case Printable::workflows: text += workflows_text(registry, events); break;
        }
    }
    return text;
}

} // namespace gharial::core
