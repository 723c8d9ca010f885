#include "core/query/list.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/capture/counter_plan.hpp"
#include "core/query/answers.hpp"
#include "core/query/table.hpp"

#include <algorithm>

namespace gharial::core {
namespace {

std::string list_json(const std::vector<ListedCounter>& counters) {
    std::vector<std::string> items;
    items.reserve(counters.size());
    for (const auto& [counter, provider] : counters) {
        items.push_back(json_object({{"name", json_string(counter->name)},
                                     {"provider", json_string(provider)},
                                     {"title", json_string(counter->title)},
                                     {"label", json_string(counter->label)},
                                     {"units", json_string(counter->units)},
                                     {"class", json_string(counter->value_class)},
                                     {"default", counter->is_default ? "true" : "false"},
                                     {"description", json_string(counter->description)}}));
    }
    return json_lines(items, "") + "\n";
}

std::string list_text(const std::vector<ListedCounter>& counters, bool verbose) {
    std::vector<std::vector<std::string>> rows{{"  COUNTER", "PROVIDER", "UNITS", "WHAT"}};
    for (const auto& [counter, provider] : counters) {
        std::string what =
            counter->title + (counter->title.empty() || counter->label.empty() ? "" : ": ") + counter->label;
        if (verbose && !counter->description.empty()) {
            what += ". " + counter->description;
        }
        rows.push_back(
            {formatted("{} {}{}", counter->is_default ? '*' : ' ', counter->name, counter->is_slot ? ":CODE" : ""),
             provider, counter->units, what});
    }
    return table_text(std::move(rows)) + "\n* is recorded unless -C is given.\n";
}

} // namespace

bool asks_for(const Query& query, const CounterInfo& counter) {
    const auto matches = [&](const std::string& pattern) { return counter_matches(pattern, counter.name); };
    return query.patterns.empty() || std::any_of(query.patterns.begin(), query.patterns.end(), matches);
}

std::string counter_list(const Query& query, const std::vector<ListedCounter>& counters) {
    return query.json ? list_json(counters) : list_text(counters, query.verbose);
}

void run_list(const Query& query, const Environment& environment, const Session& session, Notes& notes,
              const Printer& print) {
    const Registry registry(environment, session, notes);
    std::vector<ListedCounter> counters;
    for (const CounterInfo& counter : registry.catalog().counters()) {
        if (!asks_for(query, counter)) {
            continue;
        }
        const std::string why = registry.why_unavailable(counter);
        if (why.empty()) {
            const Provider* provider = registry.provider_of(counter);
            counters.push_back({&counter, provider != nullptr ? provider->name() : ""});
        } else if (registry.is_users(counter) || query.verbose) {
            notes.add(formatted("{} is not listed: {}", counter.name, why));
        }
    }
    print(counter_list(query, counters));
    for (const Provider& provider : registry.providers()) {
        if (!provider.is_ok()) {
            notes.console().say(
                formatted("{}: {}: {}", provider.name(), apc::name_of(provider.state()), provider.reason()));
        }
    }
}

} // namespace gharial::core
