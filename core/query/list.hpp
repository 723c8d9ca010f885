#pragma once

#include "core/config/query.hpp"
#include "core/events/catalog.hpp"

namespace gharial::core {

struct ListedCounter {
    const CounterInfo* info;
    std::string provider;
};

/// Whether the query's patterns, if it has any, name the counter.
bool asks_for(const Query& query, const CounterInfo& counter);
/// What `gharial list` prints.
std::string counter_list(const Query& query, const std::vector<ListedCounter>& counters);

} // namespace gharial::core
