#include "core/query/answers.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/capture/counter_plan.hpp"
#include "core/query/table.hpp"

#include <algorithm>

namespace gharial::core {
namespace {

std::string provider_name(const Registry& registry, const CounterInfo& counter) {
    const Provider* provider = registry.provider_of(counter);
    return provider != nullptr ? provider->name() : "";
}

std::string list_json(const Registry& registry, const std::vector<const CounterInfo*>& counters) {
    std::vector<std::string> items;
    items.reserve(counters.size());
    for (const CounterInfo* counter : counters) {
        items.push_back(json_object({{"name", json_string(counter->name)},
                                     {"provider", json_string(provider_name(registry, *counter))},
                                     {"title", json_string(counter->title)},
                                     {"label", json_string(counter->label)},
                                     {"units", json_string(counter->units)},
                                     {"class", json_string(counter->value_class)},
                                     {"default", counter->is_default ? "true" : "false"},
                                     {"description", json_string(counter->description)}}));
    }
    return json_lines(items, "") + "\n";
}

std::string list_text(const Registry& registry, const std::vector<const CounterInfo*>& counters, bool verbose) {
    std::vector<std::vector<std::string>> rows{{"  COUNTER", "PROVIDER", "UNITS", "WHAT"}};
    for (const CounterInfo* counter : counters) {
        std::string what =
            counter->title + (counter->title.empty() || counter->label.empty() ? "" : ": ") + counter->label;
        if (verbose && !counter->description.empty()) {
            what += ". " + counter->description;
        }
        rows.push_back(
            {formatted("{} {}{}", counter->is_default ? '*' : ' ', counter->name, counter->is_slot ? ":CODE" : ""),
             provider_name(registry, *counter), counter->units, what});
    }
    return table_text(std::move(rows)) + "\n* is recorded unless -C is given.\n";
}

} // namespace

void run_list(const Query& query, const Environment& environment, const Session& session, Notes& notes,
              const Printer& print) {
    const Registry registry(environment, session, notes);
    const auto& patterns = query.patterns;
    std::vector<const CounterInfo*> counters;
    for (const CounterInfo& counter : registry.catalog().counters()) {
        const auto matches = [&](const std::string& pattern) { return counter_matches(pattern, counter.name); };
        if (!patterns.empty() && std::none_of(patterns.begin(), patterns.end(), matches)) {
            continue;
        }
        const std::string why = registry.why_unavailable(counter);
        if (why.empty()) {
            counters.push_back(&counter);
        } else if (registry.is_users(counter) || query.verbose) {
            notes.add(formatted("{} is not listed: {}", counter.name, why));
        }
    }
    print(query.json ? list_json(registry, counters) : list_text(registry, counters, query.verbose));
    for (const Provider& provider : registry.providers()) {
        if (!provider.is_ok()) {
            notes.console().say(
                formatted("{}: {}: {}", provider.name(), apc::name_of(provider.state()), provider.reason()));
        }
    }
}

} // namespace gharial::core
