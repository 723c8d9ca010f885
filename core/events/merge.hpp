#pragma once

#include "core/events/catalog.hpp"
#include "core/input/xml.hpp"

#include <unordered_map>

namespace gharial::core {

constexpr std::size_t most_counters = 200'000;

struct MergedEvents {
    XmlElement root{.name = "events"};
    std::vector<CounterInfo> counters;
    std::unordered_map<std::string, std::size_t> counter_index; ///< by lower-case name
};

struct EventsDocument {
    std::string source;
    XmlElement root;
};

/// Checks documents and merges them over `events`. With no provider they are a user's, which may replace what is
/// there. Throws Error.
MergedEvents merge_events(MergedEvents events, const std::string& provider, std::vector<EventsDocument> documents);

} // namespace gharial::core
