#pragma once

#include "tools/capture/records.hpp"

#include <set>
#include <vector>

namespace gharial::tools {

/// The part of a capture that the user asked for. A record must pass every filter, and any one entry of a list.
struct Filters {
    std::optional<Time> from;
    std::optional<Time> to;             ///< the first moment that is left out
    std::vector<std::string> processes; ///< these two hold ids, or globs for names
    std::vector<std::string> threads;
    std::set<std::int32_t> cpus;
    std::vector<std::string> during; ///< globs for a span's name, or for "queue/name"

    bool any() const {
        return from || to || !processes.empty() || !threads.empty() || !cpus.empty() || !during.empty();
    }
};

} // namespace gharial::tools
